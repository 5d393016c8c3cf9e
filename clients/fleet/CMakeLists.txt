add_library(fleet STATIC
    account.c server_link.c client.c credentials.c documents.c keys.c machine.c machine_sessions.c mirror.c
    mirror_step.c outbox.c receiver.c review.c share.c slots.c streams.c wire.c)
target_link_libraries(fleet PUBLIC view digest PkgConfig::nats pthread)
