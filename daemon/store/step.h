#pragma once

/* How a piece of long work has gone. */
enum step {
    STEP_MORE,
    STEP_DONE,
    STEP_FAILED,
};
