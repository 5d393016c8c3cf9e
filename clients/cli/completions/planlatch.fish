complete -c planlatch -f -a '(planlatch complete -- (commandline -opc)[2..] 2>/dev/null)'
complete -c planlatch -n '__fish_seen_subcommand_from request run' -F
