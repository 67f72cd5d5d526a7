package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.support.Nanos;

/** Decides when one probe reads its server. It has no clock of its own. Thread-safe. */
final class ProbeSchedule {

    /** Limits and replica counts change slowly. */
    private static final long CALM = Nanos.seconds(30);

    /** The first look at trouble comes at once, as no cause in the database can be named without it. */
    private static final long FIRST_IN_TROUBLE = Nanos.seconds(0.5);

    /** A cause is to be named within ten seconds, and may take a few readings. */
    private static final long IN_TROUBLE = Nanos.seconds(2);

    /** The cause is known after so many readings, and further ones come half as often. */
    private static final int ENOUGH_READINGS = 8;

    /** With so few slots free the probe's own matters, and it comes a quarter as often. */
    private static final int FEW_SLOTS = 2;

    private static final int SLOWER_WITH_FEW_SLOTS = 4;

    /** After a failure the pause doubles from two seconds, up to one of these. */
    private static final long MAX_BACK_OFF = Nanos.seconds(120);

    /** Recovery must be seen soon, except where each attempt competes for a slot. */
    private static final long MAX_BACK_OFF_IN_TROUBLE = Nanos.seconds(4);

    private static final long MAX_BACK_OFF_AT_A_LIMIT = Nanos.seconds(10);

    /** A shorter lull is the same trouble. */
    private static final long LULL = Nanos.seconds(3);

    /** The server may be starting along with the application. */
    private static final int ATTEMPTS_WHILE_IDLE = 3;

    /** How long after a pool's own login its password is taken to be good. */
    private static final long JUST_LOGGED_IN = Nanos.seconds(2);

    private int failures;
    private int readingsInTrouble;
    private boolean inTrouble;
    private boolean used;
    private long troubleAt;
    private long poolConnectedAt = -JUST_LOGGED_IN;

    synchronized boolean inTrouble() {
        return inTrouble;
    }

    synchronized boolean failing() {
        return failures > 0;
    }

    /** A pool has been borrowed from, or there is another reason to think that the last reading is out of date. */
    synchronized void used() {
        used = true;
    }

    /** Called for each pool on each tick. */
    synchronized void observe(boolean poolInTrouble, long now) {
        if (poolInTrouble) {
            troubleAt = now;
            inTrouble = true;
        } else if (now - troubleAt > LULL) {
            inTrouble = false;
            readingsInTrouble = 0;
        }
    }

    /** The pool can connect again, so a long back-off has lost its reason, unless that was a lack of slots. */
    synchronized void poolConnected(ServerView last, long now) {
        poolConnectedAt = now;
        if (failing() && !last.refusedAtALimit()) {
            failures = 1;
            used = true;
        }
    }

    synchronized void attempted(boolean succeeded) {
        used = false;
        readingsInTrouble += inTrouble ? 1 : 0;
        failures = succeeded ? 0 : failures + 1;
    }

    synchronized boolean isDue(ServerView last, long now) {
        if (!last.readable() || last.pending()) {
            return last.readable();
        }
        ServerReading reading = last.reading();
        // One failed login from each replica could lock such an account, so a calm probe follows a login of the pool's.
        if (!inTrouble && reading != null && reading.locksAccount() && now - poolConnectedAt > JUST_LOGGED_IN) {
            return false;
        }
        // An idle application is left alone, so that a serverless database can sleep.
        boolean wanted = used || inTrouble || (reading == null && failures < ATTEMPTS_WHILE_IDLE);
        return wanted && now - last.triedAt() >= pause(last);
    }

    private long pause(ServerView last) {
        if (failing()) {
            long most = !inTrouble
                    ? MAX_BACK_OFF
                    : last.refusedAtALimit() ? MAX_BACK_OFF_AT_A_LIMIT : MAX_BACK_OFF_IN_TROUBLE;
            return Math.min(most, Nanos.seconds(Math.pow(2, failures)));
        }
        if (inTrouble && readingsInTrouble == 0) {
            return FIRST_IN_TROUBLE;
        }
        long usual = inTrouble ? IN_TROUBLE : CALM;
        ServerReading reading = last.reading();
        if (reading != null && !reading.proxied() && reading.freeSlots() <= FEW_SLOTS) {
            return SLOWER_WITH_FEW_SLOTS * usual;
        }
        return readingsInTrouble < ENOUGH_READINGS ? usual : 2 * usual;
    }
}
