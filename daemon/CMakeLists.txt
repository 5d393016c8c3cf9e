pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)

# Everything but start-up, so that tests and fuzzers can drive it.
add_library(daemon_core STATIC
    lock.c log.c
    store/database.c store/deleted_ids.c store/deletion.c store/drafts.c store/index.c store/item.c store/items.c
    store/lists.c store/migrations.c store/page.c store/prefixes.c store/prompts.c store/remarks.c store/reserve.c
    store/schema.c store/search.c store/shard.c store/store.c store/wal.c
    inbox/answers.c inbox/comments.c inbox/drafts.c inbox/inbox.c inbox/kinds.c inbox/merge.c inbox/merge_text.c
    inbox/pending.c inbox/permission.c inbox/plan.c inbox/prompt_texts.c inbox/prompts.c inbox/question.c
    inbox/requests.c inbox/sessions.c inbox/transitions.c
    background/background.c background/checkpointer.c background/deleter.c background/indexer.c
    background/lane.c background/syncer.c background/write_lock.c
    net/acceptor.c net/connection.c net/listener.c net/outgoing.c net/pool.c
    rpc/agent_methods.c rpc/call.c rpc/call_id.c rpc/delete_method.c rpc/dispatch.c rpc/list_methods.c
    rpc/lookup_methods.c rpc/message.c rpc/peer.c rpc/plan_text.c rpc/prompt_methods.c rpc/service.c rpc/session_methods.c
    rpc/ui_methods.c)
target_link_libraries(daemon_core PUBLIC digest PkgConfig::uv PkgConfig::sqlite)

add_executable(planlatchd main.c options.c server.c supervisor.c upkeep.c)
target_link_libraries(planlatchd PRIVATE daemon_core)
