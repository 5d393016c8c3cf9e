# Keeps highlight.js's core and the languages that plans use: a tenth of its size.
BEGIN {
    keep = 1
    wanted = " bash cpp cs css diff dockerfile go ini java javascript json kotlin makefile php " \
        "python ruby rust shell sql swift typescript xml yaml "
}
/^hljs\.registerLanguage\('/ {
    split($0, parts, "'")
    keep = index(wanted, " " parts[2] " ")
}
keep
