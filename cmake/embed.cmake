# Writes the table of backends/jit/embedded.h.
# cmake -DOUTPUT=<C file> -DNAMES=<list> -DPATHS=<list> -P embed.cmake
set(table "")
foreach(name path IN ZIP_LISTS NAMES PATHS)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND table "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"backends/jit/embedded.h\"

const EmbeddedFile embedded_files[] = {
${table}};
const int num_embedded_files = sizeof embedded_files / sizeof *embedded_files;
")
