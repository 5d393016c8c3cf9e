#include "clients/agents/kit/work/plan_paths.h"
#include "tests/unit/support.h"

static struct plan_paths *paths_of(const char *plan) {
    return plan_paths_new(planlatch_text_of(plan), "/src/shop", "/src/shop/web");
}

static const struct {
    const char *plan, *path;
    bool is_named;
} cases[] = {
    {"Edit web/cart.js.", "web/cart.js", true},
    {"Edit cart.js, then stop", "web/cart.js", true},
    {"Edit art.js and cart.json", "web/cart.js", false},
    {"\xEF\xBB\xBF"
     "cart.js\r\n",
     "web/cart.js", true},
    {"(see **cart.js:12-14**)", "web/cart.js", true},
    {"**cart.js: add a total**", "web/cart.js", true},
    {"[the cart](web/cart.js#L3)", "web/cart.js", true},
    {"“cart.js”—and more", "web/cart.js", true},
    {"Dans «\u00A0cart.js\u00A0»", "web/cart.js", true},
    {"修改 web/cart.js，然后测试。", "web/cart.js", true},
    {"まずAPIをweb/cart.jsに追加する", "web/cart.js", true},
    {"（cart.js）", "web/cart.js", true},
    {"cart.js를 수정", "web/cart.js", true},
    {"docs/設計v2.mdを直す", "docs/設計v2.md", true},
    {"docs/設計v2.mdを直す", "docs/other.md", false},
    {"`設計v2（案）.md`を直す", "設計v2（案）.md", true},
    {"web/cart.js(twice)", "web/cart.js", true},
    {"├── cart.js", "web/cart.js", true},
    {"/src/shop/web/cart.js", "web/cart.js", true},
    {"/src/shop/cart.js", "web/cart.js", false},
    {"/src/shopping/web/cart.js", "web/cart.js", false},
    {"./cart.js", "web/cart.js", true},
    {"./web/cart.js", "web/cart.js", true},
    {"../README.md", "README.md", true},
    {"../README.md", "web/README.md", false},
    {"https://example.com/web/cart.js", "web/cart.js", false},
    {"All of web/", "web/deep/cart.js", true},
    {"All of `deep`", "web/deep/cart.js", true},
    {"The web is deep. Run `make web`", "web/deep/cart.js", false},
    {"Then run it", "tools/run", false},
    {"Change the Makefile", "Makefile", true},
    {"`my notes/to do.txt`", "my notes/to do.txt", true},
    {"web/__init__.py", "web/__init__.py", true},
    {"(app/(shop)/[id]/page.tsx)", "app/(shop)/[id]/page.tsx", true},
    {"list.{c,h}", "src/list.h", true},
    {"a.c,b.c", "b.c", true},
    {"every *.js", "web/cart.js", true},
    {"web/*.js", "web/deep/cart.js", false},
    {"web/**/*.js", "web/deep/er/cart.js", true},
    {"web/**/*.js", "web/cart.js", true},
    {"web/**", "web/deep/cart.js", true},
    {"* a list\n** / *very* .", "very", false},
};

START_TEST(a_word_names_a_file) {
    struct plan_paths *paths = paths_of(cases[_i].plan);
    ck_assert_msg(plan_paths_take_changed(paths, cases[_i].path) == cases[_i].is_named, "%s",
                  cases[_i].plan);
    plan_paths_free(paths);
}

START_TEST(only_paths_are_untouched) {
    struct plan_paths *paths =
        paths_of("In Node.js, e.g. `cart.total` and/or cart.js, list.js and web/list.js. Add "
                 "web/new.js and ./other.js, see `docs`, index.js and tests/*.js.");
    plan_paths_take_changed(paths, "web/cart.js");
    const char *const present[] = {"web/cart.js", "web/list.js", "docs/a", "a/index.js",
                                   "b/index.js"};
    for (size_t i = 0; i < COUNT_OF(present); i++)
        plan_paths_take_present(paths, present[i]);
    ASSERT_JSON(keep_json(plan_paths_untouched(paths)),
                "['web/list.js','web/new.js','web/other.js','docs/','index.js','tests/*.js']");
    plan_paths_free(paths);
}

START_TEST(prose_with_no_spaces_is_no_part_of_a_path) {
    struct plan_paths *paths = paths_of("まずweb/cart.jsとweb/new.jsを直し、`設計v2/a.md`も書く。");
    plan_paths_take_changed(paths, "web/cart.js");
    ASSERT_JSON(keep_json(plan_paths_untouched(paths)), "['web/new.js','設計v2/a.md']");
    plan_paths_free(paths);
}

static const char *const pieces[] = {"(",    "a/",  "`",        "{a,",  "*a/",
                                     "x.y)", "../", "`a/b.c` ", "/をa", "x.y("};

START_TEST(any_text_is_read) {
    struct plan_paths *paths = paths_of(
        FORMATTED("%s\n%s\ncart.js", repeated(pieces[_i], 100), repeated(pieces[_i], 20000)));
    ck_assert(plan_paths_take_changed(paths, FORMATTED("%scart.js", repeated("a/", 2000))));
    plan_paths_free(paths);
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_word_names_a_file, cases);
    tcase_add_test(tests, only_paths_are_untouched);
    tcase_add_test(tests, prose_with_no_spaces_is_no_part_of_a_path);
    ADD_TABLE(tests, any_text_is_read, pieces);
}
