# shellcheck shell=bash
# Completes stowage and stowage-gui. Commands, options, planners and targets come from the programs themselves.
_stowage() {
    local word=${COMP_WORDS[COMP_CWORD]} words=
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --planner) words=$(stowage planners | awk '{print $1}') ;;
    --target) words=$(stowage targets | awk 'NR > 1 {print $1}') ;;
    --reuse) words="none views inplace fusion xnnpack" ;;
    --io) words="planned kept outside" ;;
    --by) words="tensor operator module source category" ;;
    --view) words="plan compare graph allocators sweep timeline place derive" ;;
    --theme) words="light dark" ;;
    *)
        local help=("$1")
        [[ $1 == *-gui ]] || ((COMP_CWORD == 1)) || help+=("${COMP_WORDS[1]}")
        if [[ $word == -* ]]; then
            words=$("${help[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
        elif [[ $1 != *-gui ]] && ((COMP_CWORD == 1)); then
            words=$("$1" --help | sed -n '/^Subcommands:/I,/^$/s/^  \([a-z]\+\) .*/\1/p')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _stowage stowage stowage-gui
