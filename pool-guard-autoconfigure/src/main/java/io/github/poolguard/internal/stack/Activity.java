package io.github.poolguard.internal.stack;

import io.github.poolguard.internal.database.DatabaseKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a holder's thread was seen doing.
 *
 * @param at the innermost application frame
 * @param afterCommit whether Spring was still completing the transaction, which keeps the connection in any case
 */
public record Activity(Kind kind, @Nullable String at, boolean afterCommit) {

    public static final Activity SUSPENDED = new Activity(Kind.ASYNC_REQUEST, null, false);
    public static final Activity HANDED_OVER = new Activity(Kind.OTHER_THREAD, null, false);

    /** In order of precedence: an HTTP call also waits on a future and reads a socket. */
    public enum Kind {
        BORROWING("waiting for another connection", "com.zaxxer.hikari.pool.HikariPool.getConnection"),
        DATABASE(
                "talking to the database",
                Stream.concat(Stream.of("com.zaxxer."), DatabaseKind.driverPackages())
                        .toArray(String[]::new)),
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
    }

    public static Activity of(StackTraceElement[] stack, CodePath path, boolean blocked) {
        CodePath.Frame own =
                path.frames().isEmpty() ? null : path.frames().get(path.frames().size() - 1);
        List<String> called = new ArrayList<>();
        for (StackTraceElement element : stack) {
            if (own != null && element.getClassName().startsWith(own.type())) {
                break;
            }
            called.add(element.getClassName() + "." + element.getMethodName());
        }
        Kind kind = Arrays.stream(Kind.values())
                .filter(each ->
                        called.stream().anyMatch(frame -> each.frames.stream().anyMatch(frame::startsWith)))
                .findFirst()
                .orElse(blocked ? Kind.LOCK : Kind.COMPUTING);
        boolean afterCommit =
                Arrays.stream(stack).anyMatch(element -> element.getMethodName().startsWith("triggerAfterCom"));
        return new Activity(kind, path.site().culprit(), afterCommit);
    }
}
