package com.example.support;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A database with an ordinary account, and the administrator who made it. */
public record Database(String url, String user, String password, JdbcTemplate admin) {

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user, password);
    }

    public JdbcTemplate jdbc() {
        return new JdbcTemplate(new DriverManagerDataSource(url, user, password));
    }

    public Database at(String otherUrl) {
        return new Database(otherUrl, user, password, admin);
    }

    public int port() {
        return URI.create(url.substring("jdbc:".length())).getPort();
    }

    public Database onPort(int port) {
        return at(url.replace(":" + port() + "/", ":" + port + "/"));
    }

    public String[] properties() {
        return new String[] {
            "spring.datasource.url=" + url,
            "spring.datasource.username=" + user,
            "spring.datasource.password=" + password
        };
    }

    /** A pool that has not been started. */
    public HikariDataSource pool(int size) {
        return configure(new HikariDataSource(), size);
    }

    public <T extends HikariDataSource> T configure(T pool, int size) {
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setMaximumPoolSize(size);
        return pool;
    }

    /** Starts a pool, and waits until it has all its connections. */
    public static HikariDataSource filled(HikariDataSource pool) {
        new JdbcTemplate(pool).execute("select 1");
        await().until(() -> pool.getHikariPoolMXBean().getTotalConnections() == pool.getMaximumPoolSize());
        return pool;
    }

    /** With this parameter added to its URL. */
    public Database with(String parameter) {
        return at(url + (url.contains("?") ? "&" : "?") + parameter);
    }

    /** Through a driver that wraps the real one. */
    public Database wrapped(String driver) {
        return at(url.replace("jdbc:", "jdbc:" + driver + ":"));
    }
}
