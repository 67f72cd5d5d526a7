package io.github.poolguard.internal.gate;

import java.net.URI;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;

/** The requests that tests have sent, so that a server in this JVM can tell parallel tests' apart. Thread-safe. */
final class SentRequests {

    /** Those to a stub are never claimed. */
    private static final int KEPT = 200;

    private record Sent(TestRun test, int port, String target) {}

    private static final SequencedSet<Sent> SENT = new LinkedHashSet<>();

    private SentRequests() {}

    static synchronized void note(TestRun test, URI uri) {
        SENT.add(new Sent(
                test, uri.getPort(), uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery())));
        if (SENT.size() > KEPT) {
            SENT.removeFirst();
        }
    }

    static synchronized Optional<TestRun> claim(int port, String target) {
        SENT.removeIf(sent -> !sent.test.isRunning());
        Optional<Sent> first = SENT.stream()
                .filter(sent -> sent.port == port && sent.target.equals(target))
                .findFirst();
        first.ifPresent(SENT::remove);
        return first.map(Sent::test);
    }
}
