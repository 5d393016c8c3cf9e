# resolv has glibc's base64, for the clipboard.
add_library(tui STATIC
    answering.c app.c context.c draft.c frame.c input.c jump.c lists.c lists_draw.c open_plan.c
    open_plan_draw.c open_plan_keys.c open_plan_layout.c run.c screen.c)
target_link_libraries(tui PUBLIC view PkgConfig::curses resolv)
