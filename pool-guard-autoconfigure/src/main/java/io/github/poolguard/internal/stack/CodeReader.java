package io.github.poolguard.internal.stack;

import io.github.poolguard.internal.database.DatabaseKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the application's own code in a stack. For the sampler's thread only. */
public final class CodeReader {

    private static final List<String> LIBRARIES = List.of(
            "java.",
            "javax.",
            "jakarta.",
            "jdk.",
            "sun.",
            "com.sun.",
            "kotlin.",
            "kotlinx.",
            "scala.",
            "groovy.",
            "org.codehaus.",
            "io.github.poolguard.internal.",
            "com.zaxxer.",
            "org.springframework.",
            "org.hibernate.",
            "org.eclipse.",
            "org.apache.",
            "org.mybatis.",
            "com.baomidou.",
            "org.jooq.",
            "org.jdbi.",
            "org.jetbrains.",
            "com.querydsl.",
            "com.blazebit.",
            "org.flywaydb.",
            "liquibase.",
            "org.quartz.",
            "org.aspectj.",
            "net.ttddyy.",
            "com.p6spy.",
            "com.vladmihalcea.",
            "net.bytebuddy.",
            "net.javacrumbs.",
            "io.micrometer.",
            "io.opentelemetry.",
            "datadog.",
            "com.newrelic.",
            "io.sentry.",
            "io.github.resilience4j.",
            "dev.failsafe.",
            "reactor.",
            "io.reactivex.",
            "io.netty.",
            "io.undertow.",
            "org.xnio.",
            "org.jboss.",
            "io.grpc.",
            "graphql.",
            "com.fasterxml.",
            "tools.jackson.",
            "org.thymeleaf.",
            "com.google.common.",
            "com.github.benmanes.",
            "okhttp3.",
            "okio.",
            "feign.",
            "retrofit2.",
            "com.rabbitmq.",
            "io.lettuce.",
            "redis.clients.",
            "software.amazon.",
            "ch.qos.",
            "org.slf4j.",
            "org.junit.");

    /** Each runs one listener for as long as its thread lives. */
    private static final Set<String> CONSUMER_LOOPS = Set.of(
            "org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer",
            "org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer$AsyncMessageProcessingConsumer",
            "org.springframework.jms.listener.DefaultMessageListenerContainer$AsyncMessageListenerInvoker");

    private static final Set<String> PASS_THROUGH = Set.of("proceed", "doFilter");
    private static final Set<String> FORUMS = Set.of("io.github", "com.github", "io.gitlab");
    /** Only an application that generates classes without end has more. */
    private static final int MAX_CLASSES = 20_000;

    private enum Origin {
        LIBRARY,
        UNKNOWN,
        APPLICATION
    }

    private final List<String> packages;
    private final List<String> organizations;
    private final @Nullable ClassLoader loader;
    private final Map<String, Origin> origins = new HashMap<>();
    private final Map<String, Optional<String>> proxiedInterfaces = new HashMap<>();

    /** Creates a reader for an application with these base packages. */
    public CodeReader(List<String> basePackages, @Nullable ClassLoader loader) {
        this.packages = basePackages.stream().map(name -> name + ".").toList();
        this.organizations = basePackages.stream().map(CodeReader::organization).toList();
        this.loader = loader;
    }

    public CodePath read(StackTraceElement[] stack, boolean inRequest) {
        // A class of unknown origin may be a library that we have not heard of, so it is a last resort.
        int innermost = innermost(stack, Origin.APPLICATION);
        Origin least = innermost < stack.length ? Origin.APPLICATION : Origin.UNKNOWN;
        innermost = innermost < stack.length ? innermost : innermost(stack, least);
        List<CodePath.Frame> frames = new ArrayList<>();
        boolean listener = false;
        for (int i = innermost; i < stack.length; i++) {
            listener |= CONSUMER_LOOPS.contains(stack[i].getClassName());
            if (isOwn(stack, i, least)) {
                CodePath.Frame frame = frame(stack[i]);
                if (frame.line() > 0
                        || frames.isEmpty()
                        || !frames.get(frames.size() - 1).method().equals(frame.method())) {
                    frames.add(frame);
                }
            }
        }
        Site site =
                site(stack, innermost, frames.isEmpty() ? null : frames.get(0).toString(), inRequest);
        Collections.reverse(frames);
        return new CodePath(frames, site, listener);
    }

    private Site site(StackTraceElement[] stack, int innermost, @Nullable String culprit, boolean request) {
        boolean jpa = false;
        String repositoryMethod = null;
        for (int i = 0; i < innermost; i++) {
            String type = stack[i].getClassName();
            jpa |= type.startsWith("org.hibernate.") || type.startsWith("org.eclipse.persistence.");
            if (type.contains(".$Proxy")) {
                String repository = proxiedInterfaces
                        .computeIfAbsent(type, this::ownInterface)
                        .orElse(null);
                if (repository != null) {
                    repositoryMethod = repository + "." + stack[i].getMethodName();
                }
            }
        }
        return new Site(culprit, repositoryMethod, jpa && request);
    }

    private Optional<String> ownInterface(String proxy) {
        try {
            return Arrays.stream(Class.forName(proxy, false, loader).getInterfaces())
                    .filter(type -> origin(type.getName()) != Origin.LIBRARY)
                    .map(Class::getSimpleName)
                    .findFirst();
        } catch (ClassNotFoundException | LinkageError foreign) {
            return Optional.empty();
        }
    }

    private int innermost(StackTraceElement[] stack, Origin least) {
        int i = 0;
        while (i < stack.length && !isOwn(stack, i, least)) {
            i++;
        }
        return i;
    }

    /** Aspects, filters and data source wrappers are on every stack, and so name nothing. */
    private boolean isOwn(StackTraceElement[] stack, int i, Origin least) {
        return origin(stack[i].getClassName()).compareTo(least) >= 0
                && !stack[i].getMethodName().equals("getConnection")
                && !stack[i].getMethodName().startsWith("$$_hibernate_")
                && !(i > 0
                        && PASS_THROUGH.contains(stack[i - 1].getMethodName())
                        && origin(stack[i - 1].getClassName()) == Origin.LIBRARY);
    }

    private Origin origin(String type) {
        if (origins.size() > MAX_CLASSES) {
            origins.clear();
            proxiedInterfaces.clear();
        }
        return origins.computeIfAbsent(type, this::classify);
    }

    private Origin classify(String type) {
        if (Stream.of("$Proxy", "$HibernateProxy", "$ByteBuddy", "$$Lambda", "$$FastClass")
                .anyMatch(type::contains)) {
            return Origin.LIBRARY;
        }
        Optional<String> library = Stream.concat(LIBRARIES.stream(), DatabaseKind.driverPackages())
                .filter(type::startsWith)
                .findFirst();
        // An application may live under a library's prefix, as Spring's own samples do.
        int toBeat = library.map(String::length).orElse(0);
        if (packages.stream().anyMatch(name -> name.length() > toBeat && type.startsWith(name))) {
            return Origin.APPLICATION;
        }
        if (library.isPresent()) {
            return Origin.LIBRARY;
        }
        return organizations.stream().anyMatch(type::startsWith) ? Origin.APPLICATION : Origin.UNKNOWN;
    }

    private static CodePath.Frame frame(StackTraceElement element) {
        String type = element.getClassName();
        String method = element.getMethodName();
        int generated = type.indexOf("$$");
        if (generated > 0) {
            type = type.substring(0, generated);
            String outerClass = type.substring(type.lastIndexOf('.') + 1).replaceFirst("\\$.*", "");
            return new CodePath.Frame(type, method, outerClass + ".java", 0);
        }
        if (method.startsWith("lambda$") && method.lastIndexOf('$') > "lambda$".length()) {
            method = method.substring("lambda$".length(), method.lastIndexOf('$'));
        }
        String file = Objects.requireNonNullElse(element.getFileName(), "Unknown Source");
        return new CodePath.Frame(type, method, file, Math.max(0, element.getLineNumber()));
    }

    private static String organization(String basePackage) {
        List<String> parts = List.of(basePackage.split("\\.", -1));
        int length = parts.size() > 2 && FORUMS.contains(parts.get(0) + "." + parts.get(1)) ? 3 : 2;
        return String.join(".", parts.subList(0, Math.min(length, parts.size()))) + ".";
    }
}
