package com.example.support;

import java.io.IOException;
import java.nio.file.Files;

/** A real PgBouncer in front of one database. */
public final class PgBouncer implements AutoCloseable {

    public static final String[] CONSOLE = {
        "poolguard.pgbouncer.username=stats", "poolguard.pgbouncer.password=stats-" + Postgres.PASSWORD
    };

    public final Database database;
    private final Program program;

    public PgBouncer(Database behind, String... settings) throws IOException {
        String pgbouncer = Program.find("pgbouncer");
        program = new Program();
        Files.writeString(
                program.folder.resolve("users"),
                "\"%s\" \"%s\"\n\"stats\" \"stats-%2$s\"\n".formatted(behind.user(), behind.password()));
        Files.writeString(program.folder.resolve("pgbouncer.ini"), """
                [databases]
                %s = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users
                stats_users = stats
                %s
                """.formatted(
                        behind.user(), behind.port(), program.port, String.join("\n", settings)));
        // Before 1.21, PgBouncer cannot carry named statements across transactions.
        database = behind.at(behind.onPort(program.port).url() + "?prepareThreshold=0");
        program.start(() -> database.jdbc().queryForObject("select 1", Integer.class), pgbouncer, "pgbouncer.ini");
    }

    @Override
    public void close() throws Exception {
        program.close();
    }
}
