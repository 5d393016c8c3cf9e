# resolv has glibc's base64, for the clipboard.
add_library(tui STATIC
    app.c context.c draft.c drafts.c frame.c heading.c input.c jump.c run.c screen.c
    keys/guard.c keys/table.c
    lists/lists.c lists/lists_draw.c lists/marks.c lists/preview.c lists/table.c
    panel/ask.c panel/comments.c panel/draw.c panel/form.c panel/panel.c panel/session.c
    panel/several.c panel/start.c
    panel/plan/layout.c panel/plan/plan.c panel/plan/review.c
    panel/turn/approved_plan.c panel/turn/diff_layout.c panel/turn/diff_map.c
    panel/turn/diff_review.c panel/turn/turn.c panel/turn/views.c)
target_link_libraries(tui PUBLIC agents digest markdown PkgConfig::curses resolv)
