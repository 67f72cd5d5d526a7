package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.CallSighting;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.stack.RemoteCall;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.work.Work;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The lines that have lately made a remote call while holding a connection of one pool. For the sampler's thread only. */
final class CallSightings {

    /** A rare path is still reported when somebody comes to look. */
    private static final long MEMORY = Nanos.seconds(600);

    /** More than anybody will mend at once. */
    private static final int MAX_LINES = 20;

    private final Map<String, CallSighting> byLine = new TreeMap<>();

    void record(FollowedHold followed, String work, long now) {
        RemoteCall call = followed.remoteCall;
        followed.remoteCall = null;
        String line = call == null ? null : call.activity().place().culprit();
        boolean ordinary = followed.state() == HoldState.IN_USE
                && followed.unownedSince() == 0
                && !followed.hold.is(Work.Kind.START_UP);
        if (call != null && line != null && ordinary && (byLine.size() < MAX_LINES || byLine.containsKey(line))) {
            byLine.put(line, new CallSighting(call, work, now));
        }
    }

    List<CallSighting> recent(long now) {
        byLine.values().removeIf(sighting -> now - sighting.at() > MEMORY);
        return List.copyOf(byLine.values());
    }
}
