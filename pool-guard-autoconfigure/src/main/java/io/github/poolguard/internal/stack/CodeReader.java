package io.github.poolguard.internal.stack;

import io.github.poolguard.internal.database.DatabaseKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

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
            "org.jobrunr.",
            "com.github.kagkarlsson.",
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

    private static final Pattern CLASS_PROXY = Pattern.compile("\\$\\$(SpringCGLIB|EnhancerBy)");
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
    private final ClassFiles files;
    private final Map<String, Origin> origins = new HashMap<>();
    private final Map<String, Optional<String>> proxiedInterfaces = new HashMap<>();

    /** Creates a reader for an application with these base packages. */
    public CodeReader(List<String> basePackages, @Nullable ClassLoader loader) {
        this.packages = basePackages.stream().map(name -> name + ".").toList();
        this.organizations = basePackages.stream().map(CodeReader::organization).toList();
        this.loader = loader;
        this.files = new ClassFiles(loader != null ? loader : ClassLoader.getSystemClassLoader());
    }

    public TaskStarts taskStarts() {
        return new TaskStarts(files, type -> origin(type) != Origin.LIBRARY);
    }

    /**
     * Reads a stack.
     *
     * @param task the class and method that the thread was started for, which its stack lacks while a proxy enters it
     */
    public CodePath read(StackTraceElement[] stack, boolean inRequest, Map.@Nullable Entry<String, String> task) {
        Origin least = leastOrigin(stack);
        int innermost = innermost(stack, least);
        List<Frame> frames = new ArrayList<>();
        boolean listener = false;
        int inTransaction = 0;
        for (int i = innermost; i < stack.length; i++) {
            listener |= CONSUMER_LOOPS.contains(stack[i].getClassName());
            if (isOwn(stack, i, least)) {
                add(frames, stack[i]);
            } else if (stack[i].getClassName().startsWith("org.springframework.transaction.")) {
                inTransaction = frames.size();
            }
        }
        if (task != null && origin(task.getKey()) != Origin.LIBRARY) {
            Frame entry = files.entering(task.getKey(), task.getValue());
            if (frames.isEmpty() || !frames.getLast().method().equals(entry.method())) {
                frames.add(entry);
            }
        }
        Site site =
                site(stack, innermost, frames.isEmpty() ? null : frames.get(0).toString(), inRequest);
        Collections.reverse(frames);
        return new CodePath(
                List.copyOf(frames), site, listener, inTransaction == 0 ? -1 : frames.size() - inTransaction);
    }

    /** How the borrow in this stack was made. */
    public Manner manner(StackTraceElement[] stack) {
        List<StackTraceElement> called = called(stack);
        String stranger = called.stream()
                .filter(frame -> origin(frame.getClassName()) == Origin.UNKNOWN
                        && !frame.getMethodName().equals("getConnection"))
                .map(frame -> ClassUtils.getPackageName(frame.getClassName()))
                .reduce((inner, outer) -> outer)
                .orElse(null);
        return Manner.of(names(called), stranger, isAfterCommit(stack));
    }

    /** What the thread with this stack is doing. */
    public Activity activity(StackTraceElement[] stack, Place place, boolean blocked) {
        return new Activity(Activity.Kind.of(names(called(stack)), blocked), place, isAfterCommit(stack));
    }

    private List<StackTraceElement> called(StackTraceElement[] stack) {
        return Arrays.asList(stack).subList(0, innermost(stack, leastOrigin(stack)));
    }

    private static List<String> names(List<StackTraceElement> frames) {
        return frames.stream()
                .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                .toList();
    }

    private static boolean isAfterCommit(StackTraceElement[] stack) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().startsWith("triggerAfterCom"));
    }

    /** A class of unknown origin may be a library that we have not heard of, so it is a last resort. */
    private Origin leastOrigin(StackTraceElement[] stack) {
        return innermost(stack, Origin.APPLICATION) < stack.length ? Origin.APPLICATION : Origin.UNKNOWN;
    }

    /** Adds the next frame outwards, unless it is only the proxy or the compiler's way into the last one. */
    private void add(List<Frame> frames, StackTraceElement element) {
        String method = element.getMethodName();
        Matcher proxy = CLASS_PROXY.matcher(element.getClassName());
        boolean entered = !frames.isEmpty() && frames.getLast().method().equals(SourceNames.method(method));
        if (proxy.find()) {
            if (!entered) {
                frames.add(files.entering(element.getClassName().substring(0, proxy.start()), method));
            }
        } else if (element.getLineNumber() > 0 ? !(entered && method.endsWith("$default")) : !entered) {
            frames.add(SourceNames.frame(element));
        }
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

    private static String organization(String basePackage) {
        List<String> parts = List.of(basePackage.split("\\.", -1));
        int length = parts.size() > 2 && FORUMS.contains(parts.get(0) + "." + parts.get(1)) ? 3 : 2;
        return String.join(".", parts.subList(0, Math.min(length, parts.size()))) + ".";
    }
}
