package io.github.poolguard.internal.stack;

import io.github.poolguard.internal.database.DatabaseKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a holder's thread was seen doing.
 *
 * @param place the line in the method that holds the connection, and the calls from there
 * @param afterCommit whether Spring was still completing the transaction, which keeps the connection in any case
 */
public record Activity(Kind kind, Place place, boolean afterCommit) {

    public static final Activity SUSPENDED = new Activity(Kind.ASYNC_REQUEST, Place.NOWHERE, false);
    public static final Activity HANDED_OVER = new Activity(Kind.HANDED_OVER, Place.NOWHERE, false);

    /** In order of precedence: an HTTP call also waits on a future and reads a socket. */
    public enum Kind {
        LOADING("loading classes", "java.lang.ClassLoader.loadClass", "java.lang.invoke.MethodHandleNatives.link"),
        BORROWING("waiting for another connection", "com.zaxxer.hikari.pool.HikariPool.getConnection"),
        DATABASE(
                "talking to the database",
                Stream.concat(Stream.of("com.zaxxer."), DatabaseKind.driverPackages())
                        .toArray(String[]::new)),
        OTHER_DATABASE("waiting for another database connection's statement"),
        HTTP(
                "making an HTTP call",
                "jdk.internal.net.http.",
                "sun.net.www.",
                "org.apache.hc.",
                "org.apache.http.",
                "okhttp3.",
                "feign.",
                "io.grpc.stub.Client",
                "org.springframework.http.client.",
                "org.springframework.web.client.",
                "org.springframework.web.reactive.function.client.",
                "reactor.netty.http.client.",
                "org.eclipse.jetty.client."),
        MESSAGING(
                "sending or awaiting a message",
                "org.apache.kafka.clients.",
                "org.springframework.kafka.core.",
                "com.rabbitmq.",
                "org.springframework.amqp.rabbit.core.",
                "org.springframework.jms.core.",
                "org.apache.activemq.",
                "org.springframework.mail.",
                "jakarta.mail."),
        RESPONSE(
                "reading the request or writing the response",
                "org.apache.catalina.connector.OutputBuffer",
                "org.apache.catalina.connector.InputBuffer",
                "org.thymeleaf."),
        SLEEP("sleeping", "java.lang.Thread.sleep"),
        OTHER_THREAD(
                "waiting for another thread (a future or a queue)",
                "java.util.concurrent.CompletableFuture.get",
                "java.util.concurrent.CompletableFuture.join",
                "java.util.concurrent.FutureTask.get",
                "java.util.concurrent.CountDownLatch.await",
                "java.lang.Thread.join",
                "java.util.concurrent.ForkJoinTask.awaitDone",
                "java.util.concurrent.ForkJoinTask.externalAwait",
                "java.util.concurrent.AbstractExecutorService.invoke",
                "java.util.concurrent.ThreadPerTaskExecutor.",
                "java.util.concurrent.ThreadPoolExecutor.awaitTermination",
                "java.util.concurrent.StructuredTaskScope",
                "java.util.concurrent.LinkedBlockingQueue.",
                "java.util.concurrent.ArrayBlockingQueue.",
                "java.util.concurrent.SynchronousQueue.",
                "java.util.concurrent.CyclicBarrier.await",
                "java.util.concurrent.Phaser.",
                "com.google.common.util.concurrent.AbstractFuture",
                "kotlinx.coroutines.BlockingCoroutine.",
                "reactor.core.publisher.Blocking"),
        FILE(
                "reading or writing a file",
                "java.io.File",
                "java.io.RandomAccessFile",
                "java.nio.file.",
                "sun.nio.fs.",
                "sun.nio.ch.FileChannelImpl"),
        NETWORK("waiting on the network", "java.net.", "sun.nio.ch.", "io.lettuce.", "redis.clients."),
        LOCK("waiting for a lock or a signal", "java.util.concurrent.locks.", "java.lang.Object.wait"),
        ASYNC_REQUEST("waiting for an asynchronous request to complete"),
        HANDED_OVER("in the hands of another thread"),
        MAPPING(
                "building statements and mapping rows",
                "org.hibernate.",
                "org.eclipse.persistence.",
                "org.springframework.jdbc.",
                "org.springframework.data.",
                "org.springframework.orm.",
                "org.springframework.transaction.",
                "org.apache.ibatis.",
                "org.jooq.",
                "org.jdbi."),
        COMPUTING("running application code");

        private final String description;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> frames;

        Kind(String description, String... frames) {
            this.description = description;
            this.frames = List.of(frames);
        }

        public String description() {
            return description;
        }

        /** Whether another system decides how long it takes. */
        public boolean isRemote() {
            return this == HTTP || this == MESSAGING || this == NETWORK;
        }

        /** Whether it takes this JVM's CPU, and so takes longer when that is short. */
        public boolean needsCpu() {
            return this == LOADING || this == MAPPING || this == COMPUTING;
        }

        /** Whether it is the use of some connection, or the wait for one. */
        public boolean usesAConnection() {
            return this == BORROWING || this == DATABASE || this == OTHER_DATABASE;
        }

        static Kind of(List<String> calls, boolean blocked) {
            Kind kind = Arrays.stream(values())
                    .filter(each -> each.isAmong(calls))
                    .findFirst()
                    .orElse(COMPUTING);
            // A call through a pool's wrapper is timed, so one that the holder's own did not see is on another
            // connection.
            if (kind == DATABASE
                    && NETWORK.isAmong(calls)
                    && calls.stream().anyMatch(call -> call.startsWith("com.zaxxer."))) {
                return OTHER_DATABASE;
            }
            return blocked && (kind == COMPUTING || kind == MAPPING) ? LOCK : kind;
        }

        private boolean isAmong(List<String> calls) {
            return calls.stream().anyMatch(call -> frames.stream().anyMatch(call::startsWith));
        }
    }

    /** The innermost application frame. */
    public @Nullable String at() {
        return place.frames().isEmpty() ? null : place.frames().getLast().toString();
    }
}
