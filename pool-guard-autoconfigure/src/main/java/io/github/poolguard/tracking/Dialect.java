package io.github.poolguard.tracking;

/** The kinds of database that Pool Guard knows the SQL of. */
public enum Dialect {
    POSTGRESQL,
    MYSQL,
    OTHER
}
