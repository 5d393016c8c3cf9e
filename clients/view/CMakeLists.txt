add_library(view STATIC
    ask_form.c baseline.c carry.c detail.c form.c layout.c layout_ask.c layout_document.c
    layout_table.c output.c safe_text.c styled.c table.c wording.c wording_answer.c)
target_link_libraries(view PUBLIC base PkgConfig::utf8proc)

# Apart, so that only the UIs need cmark-gfm.
if(WITH_terminal OR WITH_web)
    add_library(markdown STATIC blocks.c document.c emphasis.c markdown.c nest.c outline.c spans.c)
    target_link_libraries(markdown PUBLIC view ${CMARK_EXTENSIONS} PkgConfig::cmark)
endif()
