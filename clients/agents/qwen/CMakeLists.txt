add_library(qwen STATIC channel.c descriptor.c follower.c requests.c setup.c)
target_link_libraries(qwen PUBLIC agent_kit)
