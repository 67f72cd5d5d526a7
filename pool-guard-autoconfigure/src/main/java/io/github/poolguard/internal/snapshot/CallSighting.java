package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.RemoteCall;

/** The latest remote call that was seen at one line with a connection in hand. */
public record CallSighting(RemoteCall call, String work, long at) {}
