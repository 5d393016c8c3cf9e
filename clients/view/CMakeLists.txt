add_library(view STATIC
    blocks.c carry.c diff.c document.c emphasis.c form.c layout.c layout_document.c layout_table.c
    markdown.c nest.c outline.c output.c safe_text.c spans.c styled.c table.c wording.c)
target_link_libraries(view PUBLIC base PkgConfig::utf8proc cmark-gfm-extensions PkgConfig::cmark)
