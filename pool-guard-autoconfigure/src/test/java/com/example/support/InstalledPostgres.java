package com.example.support;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The machine's own PostgreSQL, which is an older version than the embedded one and comes with its tools. */
public final class InstalledPostgres {

    private InstalledPostgres() {}

    private static String tool(String name) {
        return Program.find(name, "/usr/lib/postgresql/15/bin");
    }

    public static Postgres start(String... settings) throws Exception {
        String initdb = tool("initdb");
        Program program = new Program();
        program.run(initdb, "-A", "trust", "-U", "postgres", "--no-sync", "data");
        serve(program, settings);
        return new Postgres("localhost", program.port, program);
    }

    /** Starts a streaming replica of the server on this port. */
    public static Program replicaOf(int port) throws Exception {
        Program program = new Program();
        program.run(
                tool("pg_basebackup"),
                "-h",
                "127.0.0.1",
                "-p",
                String.valueOf(port),
                "-U",
                "postgres",
                "-D",
                "data",
                "-R",
                "-c",
                "fast",
                "--no-sync");
        serve(program);
        return program;
    }

    private static void serve(Program program, String... settings) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                tool("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", String.valueOf(program.port), "-k", "", "-F"));
        Arrays.stream(settings).forEach(setting -> command.add("--" + setting));
        JdbcTemplate admin = new JdbcTemplate(new DriverManagerDataSource(
                "jdbc:postgresql://127.0.0.1:" + program.port + "/postgres", "postgres", ""));
        program.start(() -> admin.queryForObject("select 1", Integer.class), command.toArray(String[]::new));
    }
}
