# cmake -DROOT=<source folder> -DFILES=<relative paths> -DOUTPUT=<C file> -P embed.cmake
# Writes the table that core/base/embedded.h declares.
set(table "")
foreach(path IN LISTS FILES)
    file(READ "${ROOT}/${path}" hex HEX)
    file(SIZE "${ROOT}/${path}" size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND table "    {\"${path}\", \"${escaped}\", ${size}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"\n\nconst OwText ow_embedded_files[] = {\n${table}    {0},\n};\n")
