#include "../support.h"
#include "clients/fleet/wire/seal.h"

#define SUBJECT "planlatch.from.box.0123456789abcdef-1"

static struct seals box, ana, ben, stranger;
static struct buffer sealed;
static json_t *document;

static void set_up(void) {
    ck_assert_int_ge(sodium_init(), 0);
    struct seals *const all[] = {&box, &ana, &ben, &stranger};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        *all[i] = (struct seals){.signer = keys_signer_of((unsigned char[32]){(unsigned char)i})};
    document = parsed("{'plan':'a secret'}");
    seal_document(&box, parsed("['%s','%s']", ana.signer.public.hex, ben.signer.public.hex),
                  SUBJECT, document, &sealed);
}

static void tear_down(void) {
    for (struct seals **each = (struct seals *[]){&box, &ana, &ben, &stranger, NULL}; *each; each++)
        seals_deinit(*each);
    buffer_deinit(&sealed);
}

static const char *why_refused(struct seals *reader, const char *subject, size_t length) {
    struct hash signer;
    struct planlatch_error error;
    ck_assert_ptr_null(
        seal_open(reader, subject, (struct planlatch_text){sealed.data, length}, &signer, &error));
    return FORMATTED("%s", error.message);
}

START_TEST(only_its_recipients_open_it_and_only_in_its_place) {
    for (struct seals **each = (struct seals *[]){&ana, &ben, &ana, NULL}; *each; each++) {
        struct hash signer;
        json_auto_t *opened = seal_open(*each, SUBJECT, buffer_text(&sealed), &signer, NULL);
        ck_assert(json_equal(opened, document));
        ck_assert_str_eq(signer.hex, box.signer.public.hex);
    }
    ck_assert_str_eq(why_refused(&stranger, SUBJECT, sealed.length), "it is sealed to other keys");
    ck_assert_str_eq(why_refused(&ana, SUBJECT "2", sealed.length), "its signature is wrong");
}
END_TEST

START_TEST(no_byte_can_be_changed_or_cut_off) {
    for (size_t at = 0; at < sealed.length; at++) {
        why_refused(&ana, SUBJECT, at);
        sealed.data[at] ^= 1;
        why_refused(&ana, SUBJECT, sealed.length);
        sealed.data[at] ^= 1;
    }
}
END_TEST

/* A signing key is its seed and then its public key, which is what the wraps name. */
START_TEST(a_reviewer_cannot_pass_as_the_machine) {
    memcpy(ben.signer.secret + crypto_sign_SEEDBYTES, box.signer.secret + crypto_sign_SEEDBYTES,
           crypto_sign_PUBLICKEYBYTES);
    buffer_cut(&sealed, 0);
    seal_document(&ben, parsed("['%s']", ana.signer.public.hex), SUBJECT, document, &sealed);
    ck_assert_str_eq(why_refused(&ana, SUBJECT, sealed.length), "its signature is wrong");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, only_its_recipients_open_it_and_only_in_its_place);
    tcase_add_test(tests, no_byte_can_be_changed_or_cut_off);
    tcase_add_test(tests, a_reviewer_cannot_pass_as_the_machine);
}
