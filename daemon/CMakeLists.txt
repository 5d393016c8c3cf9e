# Everything but start-up, so that tests and fuzzers can drive it.
add_library(daemon_core STATIC
    lock.c log.c
    inbox/answers.c inbox/comments.c inbox/draft.c inbox/inbox.c inbox/pending.c inbox/requests.c
    net/acceptor.c net/connection.c net/listener.c net/outgoing.c net/pool.c
    rpc/agent_methods.c rpc/dispatch.c rpc/draft_methods.c rpc/history_methods.c rpc/hub.c
    rpc/peer.c rpc/ui_methods.c
    store/brief.c store/database.c store/deletion.c store/drafts.c store/history.c store/page.c
    store/plans.c store/prompts.c store/schema.c store/search.c store/store.c)
target_link_libraries(daemon_core PUBLIC proto PkgConfig::uv PkgConfig::sqlite)

add_executable(planlatchd main.c options.c server.c supervisor.c upkeep.c)
target_link_libraries(planlatchd PRIVATE daemon_core PkgConfig::systemd)
