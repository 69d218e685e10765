/* A stand-in for what Unreal's header tool writes. */
