# resolv has glibc's base64, for the clipboard.
add_library(tui STATIC
    answering.c app.c context.c draft.c frame.c heading.c input.c jump.c lists.c lists_draw.c
    open_ask.c open_ask_draw.c open_ask_keys.c open_plan.c open_plan_draw.c open_plan_keys.c
    open_plan_layout.c preview.c run.c screen.c)
target_link_libraries(tui PUBLIC digest markdown PkgConfig::curses resolv)
