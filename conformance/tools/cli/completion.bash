# Completion for bash. The program itself says what may follow, from the grammar that it parses by.
_gnomon() {
  local line=${COMP_LINE:0:COMP_POINT} words word
  read -ra words <<<"$line"
  if [[ $line == *[[:space:]] ]]; then words+=(''); fi
  word=${words[-1]#[\'\"]}
  words[-1]=$word
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
  # bash replaces only what follows the last colon or equals sign, which is $2.
  COMPREPLY=("${COMPREPLY[@]#"${word%"$2"}"}")
  if [[ ${COMPREPLY[0]-} == *. ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _gnomon gnomon
