package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.diagnosis.ServerSight;
import io.github.poolguard.server.MySqlReader;
import io.github.poolguard.server.PgBouncerReader;
import io.github.poolguard.server.PoolerReading;
import io.github.poolguard.server.PostgresReader;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.tracking.BackendIds;
import io.github.poolguard.tracking.Dialect;
import io.github.poolguard.tracking.PoolerConsole;
import io.github.poolguard.tracking.Refusal;
import io.github.poolguard.tracking.SideConnections;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One attempt to read a pool's server, and its pooler if there is one. Blocks; holds one connection at a time. */
final class Visit {

    private final HikariDataSource pool;
    private final Dialect dialect;
    private final @Nullable PoolerConsole console;
    private final LongSupplier clock;

    private @Nullable ServerReading reading;
    private long readAt;
    private @Nullable PoolerReading pooler;
    private @Nullable Refusal refusal;
    private @Nullable String problem;

    Visit(HikariDataSource pool, Dialect dialect, @Nullable PoolerConsole console, LongSupplier clock) {
        this.pool = pool;
        this.dialect = dialect;
        this.console = dialect == Dialect.POSTGRESQL ? console : null;
        this.clock = clock;
    }

    ServerSight after(ServerSight last, boolean pressed) {
        reading = last.reading();
        readAt = last.readAt();
        if (last.proxied()) {
            readConsole();
        }
        if (pooler != null && pooler.full()) {
            // The probe would only join the queue.
            problem = "PgBouncer has no server connection to spare for the probe";
            refusal = pooler.serversOpen() == 0 && pooler.longestWaitSeconds() >= 2 ? Refusal.UNREACHABLE : null;
        } else {
            readServer(pressed);
        }
        // The console's password goes only to an address that has behaved like a pooler.
        if (!last.proxied()
                && (reading != null
                        ? reading.proxied()
                        : refusal == Refusal.SILENT || refusal == Refusal.POOLER_FULL)) {
            readConsole();
        }
        if (pooler != null && refusal == Refusal.SILENT) {
            refusal = null;
        }
        return new ServerSight(true, reading, readAt, pooler, refusal, problem, clock.getAsLong());
    }

    private void readServer(boolean pressed) {
        boolean connected = false;
        try (Connection connection = SideConnections.open(pool, dialect)) {
            connected = true;
            long id = BackendIds.of(connection);
            reading = dialect == Dialect.POSTGRESQL
                    ? new PostgresReader(connection, clock).read(id, pressed)
                    : new MySqlReader(connection, clock).read(id, pressed);
            readAt = clock.getAsLong();
        } catch (SQLException e) {
            Refusal cause = Refusal.of(e);
            boolean denied = connected
                    && cause != Refusal.SILENT
                    && !String.valueOf(e.getSQLState()).matches("08...|57P..");
            refusal = denied ? null : cause;
            problem = denied
                    ? "the server denied the probe's query (SQLState " + e.getSQLState() + ")"
                    : cause.description();
        } catch (RuntimeException | LinkageError e) {
            problem = "the probe failed with " + e.getClass().getName();
        }
    }

    private void readConsole() {
        if (console == null) {
            return;
        }
        try (Connection connection = console.open(pool)) {
            pooler = new PgBouncerReader(connection).read(PoolerConsole.database(pool), PoolerConsole.user(pool));
        } catch (SQLException | RuntimeException e) {
            if (problem == null) {
                problem =
                        "PgBouncer's console could not be read; check that poolguard.pgbouncer.username is in stats_users, and its password";
            }
        }
    }
}
