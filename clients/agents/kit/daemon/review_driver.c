#include "review_driver.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "reports.h"

struct review_driver {
    struct review_setup setup;
    struct review review;
    json_t *params; /* holds the text that is shown */
    struct asking *asking;
};

static void on_asking_event(void *context, enum asking_event event) {
    struct review_driver *driver = context;
    const struct review_adapter *adapter = driver->setup.adapter;
    switch (event) {
    case ASKING_STORED:
        break;
    case ASKING_ENDED:
        review_driver_feed(driver, (struct review_event){.kind = REVIEW_RESULT,
                                                         .result = asking_result(driver->asking)});
        break;
    case ASKING_FAILED:
        review_driver_feed(driver,
                           (struct review_event){.kind = REVIEW_FAILED,
                                                 .reason = asking_error(driver->asking)->message});
        break;
    case ASKING_OUTAGE:
        adapter->outage(driver->setup.context);
        break;
    }
}

static void ask(struct review_driver *driver) {
    const struct review_setup *setup = &driver->setup;
    driver->review.shown = fields_peek(driver->params, "planContent");
    asking_free(driver->asking);
    driver->asking = asking_start(
        &(struct asking_setup){setup->loop, setup->socket, setup->limits, on_asking_event, driver},
        driver->params);
}

struct review_driver *review_driver_start(const struct review_setup *setup, const json_t *params) {
    struct review_driver *driver = alloc_zeroed(1, sizeof *driver);
    driver->setup = *setup;
    driver->params = alloc_check(json_copy((json_t *)params));
    ask(driver);
    return driver;
}

void review_driver_free(struct review_driver *driver) {
    if (!driver)
        return;
    asking_free(driver->asking);
    json_decref(driver->params);
    free(driver);
}

static void report(struct review_driver *driver, struct review_order order,
                   const json_t *elsewhere) {
    if (order.report == REVIEW_REPORT_WITHDRAWN)
        asking_withdraw(driver->asking, elsewhere);
    else if (order.report != REVIEW_REPORT_NOTHING)
        reports_confirm(driver->setup.socket, asking_id(driver->asking), order.failure);
}

void review_driver_feed(struct review_driver *driver, struct review_event event) {
    struct review_order order = review_step(&driver->review, event);
    report(driver, order, event.elsewhere);

    /* The adapter comes last in each case, since it may free the driver. */
    const struct review_adapter *adapter = driver->setup.adapter;
    void *context = driver->setup.context;
    switch (order.task) {
    case REVIEW_WAIT:
        break;
    case REVIEW_READ_TEXT:
        adapter->read_text(context, asking_result(driver->asking));
        break;
    case REVIEW_APPLY:
        adapter->apply(context, asking_result(driver->asking), driver->review.approved);
        break;
    case REVIEW_ASK_AGAIN:
        json_object_del(driver->params, "requestId");
        fields_put_text(driver->params, "planContent", driver->review.shown);
        ask(driver);
        break;
    case REVIEW_FINISH:
        adapter->finish(context, order.failure);
        break;
    }
}

const char *review_driver_id(const struct review_driver *driver) {
    return asking_id(driver->asking);
}

const json_t *review_driver_result(const struct review_driver *driver) {
    return asking_result_json(driver->asking);
}

bool review_driver_is_asking(const struct review_driver *driver) {
    return asking_is_waiting(driver->asking);
}
