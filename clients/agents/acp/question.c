/* Claude asks in a form, with a field question_N and a free one for each part. Qwen asks for a
 * permission, and takes the answers beside it. Any other form is taken for an MCP server's. */
#include "clients/agents/kit/items/questions.h"
#include "clients/agents/kit/items/schema_form.h"
#include "dialog.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

static const char *const submit[] = {"proceed_once", NULL};

static json_t *qwen_questions(const json_t *request) {
    return json_object_get(json_object_get(json_object_get(request, "toolCall"), "_meta"),
                           "qwenQuestions");
}

static json_t *qwen_result(const json_t *request, const json_t *parts) {
    json_t *result = dialog_pick(dialog_option(request, submit)), *answers = json_object();
    for (size_t i = 0; i < json_array_size(parts); i++) {
        AUTO_FREE char *index = alloc_format("%zu", i);
        json_object_set_new(
            answers, index,
            questions_joined(json_array_get(qwen_questions(request), i), json_array_get(parts, i)));
    }
    fields_put_new(result, "answers", answers);
    return result;
}

static json_t *form_fields(const json_t *request) {
    return json_object_get(json_object_get(request, "requestedSchema"), "properties");
}

static json_t *form_result(const json_t *request, const json_t *parts) {
    json_t *content = json_object();
    for (size_t i = 0; i < json_array_size(parts); i++) {
        AUTO_FREE char *name = alloc_format("question_%zu", i);
        AUTO_FREE char *free_name = alloc_format("%s_custom", name);
        json_t *part = json_array_get(parts, i), *selected = json_object_get(part, "selected");
        bool takes_several =
            fields_is(json_object_get(form_fields(request), name), "type", "array");
        json_object_set(content, name, takes_several ? selected : json_array_get(selected, 0));
        json_object_set(content, free_name, json_object_get(part, "text"));
    }
    return json_pack("{ss so}", "action", "accept", "content", content);
}

static void apply(struct wait *wait) {
    const json_t *parts = json_object_get(wait->answer.json, "answers");
    if (!parts)
        dialog_refuse(wait);
    else if (qwen_questions(wait->request))
        dialog_reply_new(wait, qwen_result(wait->request, parts));
    else
        dialog_reply_new(wait, form_result(wait->request, parts));
}

static void apply_to_any_form(struct wait *wait) {
    if (!wait->answer.accepts && !planlatch_text_is_blank(wait->answer.feedback)) {
        dialog_refuse(wait);
        return;
    }
    struct planlatch_error error;
    json_t *result = schema_form_result(json_object_get(wait->request, "requestedSchema"),
                                        wait->answer.json, &error);
    if (result)
        dialog_reply_new(wait, result);
    else
        wait_fail(wait, error.message);
}

static json_t *question_of_field(const json_t *request, const json_t *field) {
    const json_t *several = json_object_get(json_object_get(field, "items"), "anyOf"), *choice;
    json_t *options = json_array(), *text = json_object_get(field, "description");
    size_t i;
    json_array_foreach (several ? several : json_object_get(field, "oneOf"), i, choice)
        json_array_append_new(options,
                              json_pack("{sO* sO*}", "label", json_object_get(choice, "const"),
                                        "description", json_object_get(choice, "description")));
    return json_pack(
        "{sO* sO* sb so}", "question", text ? text : json_object_get(request, "message"), "header",
        json_object_get(field, "title"), "multiSelect", several != NULL, "options", options);
}

/* NULL for any other form. */
static json_t *form_questions(const json_t *request) {
    const json_t *fields = form_fields(request);
    json_auto_t *questions = json_array();
    for (size_t i = 0; 2 * i < json_object_size(fields); i++) {
        AUTO_FREE char *name = alloc_format("question_%zu", i);
        AUTO_FREE char *free_name = alloc_format("%s_custom", name);
        if (!json_object_get(fields, name) || !json_object_get(fields, free_name))
            return NULL;
        json_array_append_new(questions, question_of_field(request, json_object_get(fields, name)));
    }
    return json_array_size(questions) ? TAKE(questions) : NULL;
}

bool question_describe(const json_t *request, struct wait_setup *setup) {
    static const struct wait_adapter adapter = {.apply = apply},
                                     of_any_form = {.apply = apply_to_any_form};
    if (!qwen_questions(request) && json_object_get(request, "options"))
        return false;
    json_auto_t *questions = dialog_option(request, submit) ? json_incref(qwen_questions(request))
                                                            : form_questions(request);
    setup->title = "The agent asks a question in the editor";
    setup->adapter = questions ? &adapter : &of_any_form;
    if (questions)
        setup->params = questions_params(questions);
    else if (fields_is(request, "mode", "form"))
        setup->params = schema_form_params(planlatch_text_of(NULL), fields_peek(request, "message"),
                                           json_object_get(request, "requestedSchema"));
    return true;
}
