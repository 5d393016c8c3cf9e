planlatch(1)

# NAME

planlatch - review and answer coding agents' plans from one inbox

# SYNOPSIS

*planlatch* [_command_] [_options_]

# DESCRIPTION

Every command takes *--socket* _path_, *--help* and *--version*. Those that
print records take *--json*. An _ID_ is a whole plan id, or at least its first
four characters. One that could mean two plans is refused.

# READING

*list* [*--all*] [_filters_] [*--limit* _n_] [*--cursor* _cursor_]
	The plans that are waiting, longest wait first. With *--all*, history too,
	newest first. The filters are *--state*, *--project*, *--agent*,
	*--session*, *--since*, *--until* and *--search*.

*show* _ID_ [*--diff*] [*--source*]
	A plan, and how it can be answered or how it ended. *--diff* shows what
	changed since the last revision. For a pending plan it ends with commands
	that can answer this text and no other.

*watch* [*--notify*] [*--exec* _command_] [*--quiet*]
	Plans and prompt outcomes as they come. *--notify* sends desktop
	notifications. *--exec* runs a shell command for each new plan or ended
	prompt, with its record on standard input.

*prompts* [*--session* _id_] [*--limit* _n_]
	Prompts that ended before any model call, and why.

*status* [*--count*]
	Whether the daemon is running, and how much is waiting. *--count* prints just
	the number, for a status bar.

*export* [_filters_] [*--prompts*]
	Whole records as JSON Lines.

# ANSWERING

*inbox*
	The terminal inbox, and what runs when no command is given. *?* lists its
	keys.

*web* [*--port* _n_]
	Serve the review page on loopback, and print its address.

*approve* _ID_ [*--action* _action_] [*--auto-approve-edits*] [*--defer* | *--no-defer*] [*--edit*] [*--message* _notes_] [*--digest* _digest_]
	*show* lists the actions that the plan offers, and what each grants. The
	default is _interactive_, or _autopilot_ with *--auto-approve-edits*. The
	agent's recommendation is never the default.

	Without *--defer* or *--no-defer*, *approve* does not ask to defer, and the
	agent does as it would by default.

	*--edit* opens the plan in your editor first. If the editor saves no change,
	*approve* asks what to do. With no terminal to ask on, it approves nothing.

	With *--digest*, the daemon takes the answer only if the plan has that
	digest. The commands that *show* prints include it.

*reject* _ID_ [*--message* _feedback_] [*--digest* _digest_]
	With feedback the agent revises its plan. Without, it stops.

*delete* _ID_... | *--before* _date_
	Remove ended plans from history, for good.

# FOR AGENTS AND SCRIPTS

*request* [_file_] [*--id* _id_] [*--session* _id_] [*--summary* _text_] [*--timeout* _seconds_] [*--agent* _name_] [*--can-edit*]
	Ask for approval of a Markdown plan, wait, and print the result as JSON.

*hook* _agent_ [*--print-settings*]
	What an agent runs. *--print-settings* gives the JSON for
	_claude --settings_.

*run* [*--plan-model* _model_] -- _command_...
	Sit in the stream-json pipe between a host and Claude Code. Exits as the
	command does.

*tap*
	Copy stream-json from standard input to standard output, and report the
	prompt outcomes in it.

# SETTING UP

*setup* [_agent_...] [*--dry-run*] [*--remove*] [*--no-service*]
	Enable the service, and connect the agents that are named, or all that are
	installed. *planlatch setup --help* lists their names. An agent's own
	variable for its configuration folder is honoured.

*doctor*
	Check every link from agent to daemon, and give a fix for each that is
	broken.

# EXIT STATUS

*0*
	Success. For *request*: approved to implement.

*1*
	For *request*: rejected. Otherwise a failure that is none of those below.

*2*
	Bad usage, input, id or answer, or a digest that is not the plan's.

*3*
	The plan has already ended or, for *request*, ended with no answer.

*4*
	No daemon, or one that cannot store anything.

*5*
	For *request*: approved as _exit\_only_.

# ENVIRONMENT

*PLANLATCH_SOCKET*
	The daemon's socket.

*PLANLATCH_HOST*
	The host name that plans are sent with.

*PLANLATCH_PATIENCE_MS*
	How long an agent with no dialog of its own waits for its plan to be
	stored. The default is 400.

*PLANLATCH_DEBUG*
	Makes hooks say why they gave up.

*PLANLATCH_PAGER*, *PAGER*, *VISUAL*, *EDITOR*, *NO_COLOR*
	As usual.

# SEE ALSO

*planlatchd*(1)
