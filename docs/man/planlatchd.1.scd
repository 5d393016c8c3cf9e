planlatchd(1)

# NAME

planlatchd - keep one inbox of all that coding agents wait for

# SYNOPSIS

*planlatchd* [_options_]

# DESCRIPTION

*planlatchd* takes plans, questions, permission prompts and turns from agents
over two Unix sockets, shows them to UI clients, and carries each answer back.
It stays in the foreground and logs to standard error. systemd normally starts
it, through _planlatch.socket_.

Stopping it changes no item. Waiting agents reconnect when it is back.

# OPTIONS

*--socket* _path_
	The control socket. The default is *$PLANLATCH_SOCKET*, else
	_$XDG\_RUNTIME\_DIR/planlatch/control.sock_, else
	_/tmp/planlatch-UID/control.sock_.

*--agent-socket* _path_
	The socket through which nothing can be approved or read. The default is
	_agent/agent.sock_ beside the control socket.

*--state-dir* _folder_
	Where history is kept. The default is _$XDG\_STATE\_HOME/planlatch_, else
	_~/.local/state/planlatch_.

*--grace* _seconds_
	How long pending items wait for their agents after a restart. The default
	is 30.

*--retain* _days_
	Delete history older than this. The default is *$PLANLATCH_RETAIN_DAYS*.
	Without either, or with 0, nothing is deleted.

*--no-prompts*
	Never keep the text of a prompt. *PLANLATCH_NO_PROMPTS=1* does the same.

*--help*, *--version*
	Print the help or the version.

# EXIT STATUS

0 after SIGTERM or SIGINT, 1 if it cannot start, 2 for bad usage.

# SEE ALSO

*planlatch*(1)
