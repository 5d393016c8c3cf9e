/* The panel that an answer has to pass. Its key is not the one that opens it, and counts only while
 * the panel is on the screen, so a held or doubled key answers nothing. It sends the draft as it
 * was when it opened, and closes if anything but its own feedback box changes that. */
#pragma once

#include "open_plan.h"

enum answering_result {
    ANSWERING_NOT_SENT,
    ANSWERING_SENT,
    ANSWERING_SENT_BACK, /* with feedback, so a revision will follow */
};

void answering_open(struct open_plan *open, enum answer_kind kind);
enum answering_result answering_press(struct open_plan *open, int key);

/* After the person has typed feedback. */
void answering_take_feedback(struct open_plan *open);

/* Call it for every frame, whether or not that will show the panel. */
void answering_before_frame(struct open_plan *open);

/* Draws it between two rows, at the lower one, and gives the row where it starts. */
int answering_draw(struct open_plan *open, int highest, int bottom);
