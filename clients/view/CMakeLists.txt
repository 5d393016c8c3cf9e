add_library(view STATIC
    ask_form.c blocks.c carry.c document.c emphasis.c form.c layout.c layout_ask.c
    layout_document.c layout_table.c
    markdown.c nest.c outline.c output.c safe_text.c spans.c styled.c table.c wording.c
    wording_answer.c)
target_link_libraries(view PUBLIC base PkgConfig::utf8proc cmark-gfm-extensions PkgConfig::cmark)
