package com.example.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A real MariaDB, or the MySQL that is installed under the system property {@code mysql.home}. */
public final class MySql implements AutoCloseable {

    private static final AtomicInteger NAMES = new AtomicInteger();

    private final Program program;
    private final JdbcTemplate admin;

    public MySql(String... options) throws Exception {
        String home = System.getProperty("mysql.home", "");
        String server = home.isEmpty() ? Program.find("mariadbd") : Program.find("mysqld", home + "/bin");
        program = new Program();
        String data = "--datadir=" + program.folder.resolve("data");
        if (home.isEmpty()) {
            program.run(
                    Program.find("mariadb-install-db"),
                    "--no-defaults",
                    data,
                    "--auth-root-authentication-method=normal",
                    "--skip-test-db",
                    "--innodb-log-file-size=8M");
        } else {
            program.run(server, "--no-defaults", data, "--initialize-insecure");
        }
        List<String> command = new ArrayList<>(List.of(
                server,
                "--no-defaults",
                data,
                "--port=" + program.port,
                "--bind-address=127.0.0.1",
                "--socket=" + program.folder.resolve("socket"),
                "--loose-mysqlx=off",
                "--innodb-flush-log-at-trx-commit=0",
                "--loose-innodb-log-file-size=8M"));
        command.addAll(List.of(options));
        admin = new JdbcTemplate(new DriverManagerDataSource(url("mariadb", ""), "root", ""));
        program.start(() -> admin.queryForObject("select 1", Integer.class), command.toArray(String[]::new));
    }

    private String url(String driver, String database) {
        return "jdbc:" + driver + "://127.0.0.1:" + program.port + "/" + database + "?allowPublicKeyRetrieval=true";
    }

    /** Makes a database and an account of the same name, reached by the driver "mysql" or "mariadb". */
    public Database newDatabase(String driver) {
        String name = "app" + NAMES.incrementAndGet();
        admin.execute("create database " + name);
        admin.execute("create user " + name + " identified by '" + Postgres.PASSWORD + "'");
        admin.execute("grant all on " + name + ".* to " + name);
        return new Database(url(driver, name), name, Postgres.PASSWORD, admin);
    }

    @Override
    public void close() throws Exception {
        program.close();
    }
}
