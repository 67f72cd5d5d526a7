package io.github.poolguard.internal.gate;

import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Begins before any test class can build an HTTP client, and prints the run's one list at its end. */
public final class GateSession implements LauncherSessionListener {

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        WatchingProxySelector.install();
    }

    /** Not to the log, which tests often turn off. */
    @Override
    public void launcherSessionClosed(LauncherSession session) {
        Baseline.take().ifPresent(System.out::println);
    }
}
