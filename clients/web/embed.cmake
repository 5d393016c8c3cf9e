# Writes OUTPUT, the C source of the table in assets.h, from the folder PAGE. Scripts and styles are
# bundled, since each file costs a phone a round trip.
set(type.css "text/css; charset=utf-8")
set(type.html "text/html; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.png "image/png")
set(type.svg "image/svg+xml")
set(type.webmanifest "application/manifest+json")

execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${ESBUILD} --bundle --minify --format=esm --log-level=warning --outdir=bundles
        ${PAGE}/main.js ${PAGE}/colour_worker.js ${PAGE}/style.css)
execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_FILE bundles/highlight.js
    COMMAND awk -f ${CMAKE_CURRENT_LIST_DIR}/languages.awk ${HIGHLIGHT_JS}
    COMMAND ${ESBUILD} --minify --log-level=error)

function(text_of file result)
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    set(${result} "{\"${bytes}\", ${size}}" PARENT_SCOPE)
endfunction()

file(GLOB files bundles/* ${PAGE}/*.html ${PAGE}/*.png ${PAGE}/*.svg ${PAGE}/*.webmanifest)
set(source "#include \"clients/web/http/assets.h\"\n\nconst struct asset assets[] = {\n")
foreach(file ${files})
    get_filename_component(name ${file} NAME)
    get_filename_component(extension ${file} LAST_EXT)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND gzip -9n INPUT_FILE ${file} OUTPUT_FILE packed.gz)
    text_of(${file} content)
    text_of(${CMAKE_CURRENT_BINARY_DIR}/packed.gz gzipped)
    string(APPEND source "    {\"${name}\", \"${type${extension}}\", ${content}, ${gzipped}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
