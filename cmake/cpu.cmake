# The tuned host backend.
file(GLOB cpu_sources CONFIGURE_DEPENDS backends/cpu/*.c)
target_sources(ceed PRIVATE ${cpu_sources})
