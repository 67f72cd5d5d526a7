package com.example.staged;

/** The few statements that differ between the servers. */
record Sql(boolean postgres) {

    String taking(double seconds) {
        return (postgres ? "select pg_sleep(" : "select sleep(") + seconds + ")";
    }

    String sessionLock() {
        return postgres ? "select pg_advisory_lock(42)" : "select get_lock('leader', 0)";
    }
}
