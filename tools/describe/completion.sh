# `describe --completion` puts this after _tilecheck_words, which sets $words to what follows its
# argument: nothing, a command, "codelet", "try CODELET" or "try CODELET --PARAM".
_tilecheck()
{
    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words= option= i
    if ((COMP_CWORD == 1)) || [[ $COMP_CWORD:$command == 2:help ]]; then
        _tilecheck_words ''
    elif [[ $word == -* ]]; then
        _tilecheck_words "$command"
        _tilecheck_words "$command ${COMP_WORDS[2]}"
    elif [[ $COMP_CWORD:$command == 2:try || $COMP_CWORD:$command == 2:describe ]]; then
        _tilecheck_words codelet
    else
        for ((i = 3; i < COMP_CWORD; i++)); do
            [[ ${COMP_WORDS[i]} != -[!0-9]* ]] || option=${COMP_WORDS[i]}
        done
        _tilecheck_words "$command ${COMP_WORDS[2]} $option"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _tilecheck tilecheck
