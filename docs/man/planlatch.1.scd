planlatch(1)

# NAME

planlatch - answer coding agents' plans, questions, permission prompts and turns from one inbox

# SYNOPSIS

*planlatch* [_command_] [_options_]

# DESCRIPTION

Every command takes *--socket* _path_, *--help* and *--version*. Those that
print records take *--json*. An _ID_ is an item's whole id, or at least its
first four characters. One that could mean two items is refused. *show*,
*jump*, *reply* and *dismiss* also take a session's id, which *sessions* prints.

Scripts get no turns unless they ask: *list --json*, *export*, *watch --json*
and *watch --exec* give turns only with *--kind turn*, which _all_ leaves out.

# READING

*list* [*--all*] [_filters_] [*--limit* _n_] [*--cursor* _cursor_]
	What blocks an agent, then failed turns, then finished ones, each with the
	longest wait first. With *--all*, history too, newest first.
	The filters are *--state*, *--kind*, *--project*, *--branch*,
	*--host*, *--agent*, *--session*, *--since*, *--until* and *--search*.
	*--json* has plans alone, unless you give *--kind*, which may be _all_.

*sessions* [*--search* _words_] [*--seen*]
	Each session's id and state, and what it is doing or last said. *--seen*
	then marks them as seen, which dismisses no turn.

*show* _ID_ [*--diff* [*--turn*]] [*--source*]
	An item or a session, and how it can be answered or how it ended. *--diff*
	shows what changed since the last revision of a plan that you answered or
	edited. For a pending item it ends with commands that can answer this text
	and no other.

	A turn lists the files that changed. Its *--diff* is the whole task's, or
	with *--turn* the last turn's, and waits up to 8 seconds for one that is
	still to come. Off a terminal it is a patch for *git apply*, and standard
	error names what is left out. It exits 1 if there is no diff, and 3 if the
	turn has ended.

*watch* [*--notify*] [*--exec* _command_] [*--kind* _kind_] [*--finished*] [*--quiet*]
	Items and prompt outcomes as they come. *--notify* sends desktop
	notifications. *--exec* runs a shell command for each new plan or ended
	prompt, with its record on standard input. It and *--json* get other kinds
	only with *--kind*. Turns that failed or died are told of, as is a reply that
	its agent never collected. *--finished* adds those that finished or were
	stopped.

*watch* *--ntfy* _url_ | @_file_ [*--delay* _seconds_] [*--remind* _seconds_] [*--titles*]
	Push what has waited for *--delay*, by default 5 seconds, to an ntfy topic.
	The file has the topic's URL, and perhaps a token on the next line. A push
	names only the kind, the project, its worktree and the agent, unless you give
	*--titles*. *--remind* pushes again at that interval. Pushes are batched to
	fit the server's daily quota, and withdrawn once they are answered.

*prompts* [*--session* _id_] [*--limit* _n_]
	Prompts that ended before any model call, and why.

*status* [*--count* | *--line*]
	How much is waiting, and whether the daemon is running. For a status bar,
	*--line* prints a line such as "2 waiting, 1 failed, 3 finished", and *--count* the
	sum of the first two.

*export* [_filters_] [*--prompts*]
	Whole records as JSON Lines: plans, unless you give *--kind*.

# ANSWERING

*inbox* [_ID_] [*--popup*]
	The terminal inbox, and what runs when no command is given. *?* lists its
	keys. With *--popup* it quits on a jump, so that a tmux popup closes.

*jump* _ID_ | *--next*
	Go to the tmux pane of an item or a session. *--next* goes to the longest
	wait that has a pane, in the groups of *list*. Run again there, it moves on.

*web* [*--port* _n_] [*--url* _url_] [*--proxy-socket* _path_] [*--link*]
	Serve the review page on loopback, and print its address. The port is that
	of the last run, at first 7420. *--url* is the address of your HTTPS proxy,
	through which paired devices get in. *--proxy-socket* serves that proxy on a
	Unix socket, and not on the port. *--link* only prints the address of the
	page that is being served.

*pair* [_name_]
	Show a QR code that pairs a device. It works once, for five minutes.

*devices* [*--revoke* _name_]
	List the paired devices, or cut one off.

*approve* _ID_... [*--action* _action_] [*--auto-approve-edits*] [*--defer* | *--no-defer*] [*--keep-mode*] [*--edit*] [*--message* _notes_] [*--option* _id_] [*--digest* _digest_]
	Approve a plan, or allow a permission prompt once. *--option* takes one of
	the prompt's wider grants instead.

	*--keep-mode* goes on in the mode that the session had before it planned.
	*show* lists the actions that the plan offers, and what each grants. The
	default is _interactive_, or _autopilot_ with *--auto-approve-edits*. The
	agent's recommendation is never the default.

	Without *--defer* or *--no-defer*, *approve* does not ask to defer, and the
	agent does as it would by default.

	*--edit* opens the plan in your editor first. If the editor saves no change,
	*approve* asks what to do. With no terminal to ask on, it approves nothing.

	With *--digest*, the daemon takes the answer only if the item has that
	digest. The commands that *show* prints include it. An _ID_ that has also
	named a deleted item needs it.

	*approve*, *reject*, *reply* and *dismiss* take several ids. Every answer is
	then checked before any is sent, and _ID_@_digest_ stands for *--digest*.
	*--json* prints a line for each.

*reject* _ID_... [*--message* _feedback_] [*--digest* _digest_]
	Reject a plan, deny a permission prompt, or decline a question. With
	feedback the agent revises its plan. Without, it stops.

*answer* _ID_ _value_... [*--digest* _digest_]
	Answer a question, with one value for each of its parts: an option's label,
	several labels with commas between them, or your own words.

*hand-back* _ID_
	Take an item out of the inbox, for an agent that shows its own dialog only
	then.

*delete* _ID_... | *--prompt* _ID_ | *--before* _date_
	Remove ended items, or a blocked prompt, from history, for good.

# TURNS

*reply* _ID_... *--message* _text_ | *--file* _file_ [*--digest* _digest_]
	Send the next message, of up to 1 MiB, exactly as it is. A _text_ of - reads
	standard input. _ID_ is a turn, or an idle session, even one whose turn was
	dismissed. It waits up to 3 seconds to say whether the reply arrived.

*reply* _ID_ *--comment* _path_:[old]_line_[-_line_]:_text_... [*--message* _text_] [*--turn*] [*--dry-run*]
	Comment on lines of a turn's diff, once for each comment. _path_ is as *show*
	lists it, or from the current folder. The lines are the new file's, unless
	they follow "old" or the file was deleted. With *--turn*, old means before the
	last turn. *--dry-run* prints the whole message, and sends nothing. A draft
	from the inbox or the page is never sent by a command.

*dismiss* _ID_... [*--digest* _digest_] | *--finished*
	Take turns out of the inbox. *--finished* takes all that finished or were
	stopped, and leaves the failures.

*stop* _session_
	End a session's turn, and leave its agent running. It says if a command goes
	on running.

*start* _agent_ _prompt_ [*--in* _folder_] [*--worktree* _branch_]
	Start an agent in a new window of your tmux server: in _folder_, by default
	the current one, or in a new git worktree of it.

*resume* _ID_ [_prompt_]
	Take up the session of a turn whose agent has gone, in the same way.

# FOR AGENTS AND SCRIPTS

*request* [_file_] [*--id* _id_] [*--session* _id_] [*--summary* _text_] [*--timeout* _seconds_] [*--agent* _name_] [*--can-edit*]
	Ask for approval of a Markdown plan, wait, and print the result as JSON.

*ask* _text_ [*--option* _label_]... [*--multiple*] [*--free-text*] [*--id* _id_] [*--session* _id_] [*--timeout* _seconds_] [*--agent* _name_]
	Ask a question, wait, and print the answer. With no *--option*, the answer
	is free text. *--multiple* takes several options, which are printed a line
	each. *--free-text* takes the person's own words beside the options.

*hook* _agent_ [*--print-settings*]
	What an agent runs. *--print-settings* gives the JSON for
	_claude --settings_.

*run* [*--plan-model* _model_] [*--ask-host*] [*--replies*] -- _command_...
	Sit in the stream-json pipe between a host and Claude Code. Exits as the
	command does. A plan that the inbox cannot take is refused, unless
	*--ask-host* says that the host asks a person. *--replies* takes replies,
	though the host may show a turn badly that it did not start.

*acp* [*--replies*] -- _command_...
	Stand between an editor and the ACP agent that _command_ starts. Exits as
	the command does. *--replies* is as for *run*.

*tap*
	Copy stream-json from standard input to standard output, and report the
	prompt outcomes in it.

# A FLEET OF MACHINES

*fleet* share *--server* _url_ [*--name* _name_] *--trust* _key_... [*--creds* _file_] [*--ca* _file_]
	Offer this machine's items and turns through a NATS server, encrypted to the
	trusted keys, and apply the answers and stops that those have signed. The
	default name is the host's.

*fleet* review *--server* _url_ [*--name* _name_] [*--creds* _file_] [*--ca* _file_]
	Bring every machine's items into this inbox. History calls you by the name,
	which is _user_@_host_ by default.

*fleet* key
	Print this reviewer's public key, which is made on first use.

*fleet* accept *--name* _name_ _key_
	On a reviewer, take the key as that machine's from now on. *doctor* prints
	the key on the machine.

*fleet* account *--name* _name_ [*--reviewer*]
	Print a user for the server's configuration, with a new password.

_url_ starts with nats:// or tls://, and may be several with commas between
them. *--creds* is a NATS credentials file. *--ca* has the certificates to trust.

# SETTING UP

*setup* [_agent_...] [*--dry-run*] [*--remove*] [*--no-service*] [*--permissions*] [*--replies*]
	Enable the service, and connect the agents that are named, or all that are
	installed. *planlatch setup --help* lists their names. An agent's own
	variable for its configuration folder is honoured. *--permissions* also
	connects the permission prompts of an agent that asks for consent to that.
	*--replies* lets Gemini take replies, which its terminal may show badly.

*doctor*
	Check every link from agent to daemon, and give a fix for each that is
	broken.

# EXIT STATUS

*0*
	Success. For *request*: approved to implement.

*1*
	For *request*: rejected. For *ask*: declined. For *reply*: it did not
	arrive. Otherwise a failure that is none of those below.

*2*
	Bad usage, input, id or answer, or a digest that is not the item's.
	For *stop*: the agent cannot be stopped from outside.

*3*
	The item has already ended or, for *request* and *ask*, ended with no answer.
	For *stop*: no turn is under way.

*4*
	No daemon, or one that cannot store anything.

*5*
	For *request*: approved as _exit\_only_.

# ENVIRONMENT

*PLANLATCH_SOCKET*
	The daemon's socket.

*PLANLATCH_URL*, *PLANLATCH_PROXY_SOCKET*
	The defaults for *web --url* and *--proxy-socket*.

*PLANLATCH_HOST*
	The host name that items are sent with. Items from that host count as local.

*PLANLATCH_PATIENCE_MS*
	How many milliseconds an agent that shows no dialog of its own waits for its
	item to be stored. The default is 400.

*NATS_URL*, *NATS_CREDS*, *NATS_CA*
	The defaults for *fleet*'s *--server*, *--creds* and *--ca*.

*PLANLATCH_TURNS*
	Set to 1, a headless or nested run leaves its turns in the inbox too.

*PLANLATCH_DIFF*
	Set to 0, an agent's turns carry no diff.

*PLANLATCH_DEBUG*
	Makes hooks say why they gave up.

*PLANLATCH_PAGER*, *PAGER*, *VISUAL*, *EDITOR*, *NO_COLOR*
	As usual.

# SEE ALSO

*planlatchd*(1)
