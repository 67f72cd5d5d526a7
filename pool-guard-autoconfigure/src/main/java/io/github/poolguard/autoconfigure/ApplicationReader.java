package io.github.poolguard.autoconfigure;

import com.zaxxer.hikari.HikariConfig;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.spring.OpenInView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Reads the application's own settings, by property name, since their classes move between Boot versions. */
final class ApplicationReader {

    private static final int DEFAULT_WORKERS = 200;
    private static final String JETTY_WORKERS = "server.jetty.threads.max";

    private ApplicationReader() {}

    static Application read(ConfigurableApplicationContext context, List<String> ignoredProperties) {
        Binder binder = Binder.get(context.getEnvironment());
        boolean servlet = isA(context, "org.springframework.web.context.WebApplicationContext");
        boolean web = servlet
                || isA(context, "org.springframework.boot.web.context.reactive.ReactiveWebApplicationContext")
                || isA(context, "org.springframework.boot.web.reactive.context.ReactiveWebApplicationContext");
        int port = value(binder, "server.port", Integer.class).orElse(8080);
        boolean ownPort = value(binder, "management.server.port", Integer.class)
                .map(own -> own == 0 || own.intValue() != port)
                .orElse(false);
        String workersProperty =
                servlet ? workersProperty(type -> ClassUtils.isPresent(type, context.getClassLoader())) : null;
        return new Application(
                web,
                servlet && OpenInView.isActive(context.getBeanFactory()),
                servlet ? workers(workersProperty, binder) : null,
                workersProperty,
                port,
                !ownPort,
                hikariProperties(binder),
                probesWithDatabase(binder),
                ignoredProperties);
    }

    private static boolean isA(ApplicationContext context, String type) {
        return ClassUtils.isPresent(type, context.getClassLoader())
                && ClassUtils.resolveClassName(type, context.getClassLoader()).isInstance(context);
    }

    /** Boot prefers Tomcat where there are both. */
    static @Nullable String workersProperty(Predicate<String> classPresent) {
        if (classPresent.test("org.apache.catalina.startup.Tomcat")) {
            return "server.tomcat.threads.max";
        }
        return classPresent.test("org.eclipse.jetty.server.Server") ? JETTY_WORKERS : null;
    }

    static @Nullable Integer workers(@Nullable String property, Binder binder) {
        boolean virtual =
                value(binder, "spring.threads.virtual.enabled", Boolean.class).orElse(false);
        // On Jetty, Boot caps virtual threads too.
        if (virtual && !JETTY_WORKERS.equals(property)) {
            return Application.UNBOUNDED;
        }
        return property == null
                ? null
                : value(binder, property, Integer.class)
                        .filter(most -> most > 0)
                        .orElse(DEFAULT_WORKERS);
    }

    static List<String> probesWithDatabase(Binder binder) {
        boolean checked = value(binder, "management.health.db.enabled", Boolean.class)
                .or(() -> value(binder, "management.health.defaults.enabled", Boolean.class))
                .orElse(true);
        return Stream.of("liveness", "readiness")
                .filter(group -> checked
                        && namesDatabase(binder, group + ".include")
                        && !namesDatabase(binder, group + ".exclude"))
                .toList();
    }

    private static boolean namesDatabase(Binder binder, String list) {
        return value(binder, "management.endpoint.health.group." + list, String[].class).stream()
                .flatMap(Arrays::stream)
                .anyMatch(name -> name.strip().matches("\\*|db(/.*)?"));
    }

    private static Map<String, Long> hikariProperties(Binder binder) {
        Map<String, Long> declared = new HashMap<>();
        for (String name : HikariSettings.of(new HikariConfig()).keySet()) {
            value(binder, "spring.datasource.hikari." + name, Long.class).ifPresent(value -> declared.put(name, value));
        }
        return Map.copyOf(declared);
    }

    /** If another component's property is unreadable and start-up has come this far, nothing uses it: it is not ours to fail on. */
    private static <T> Optional<T> value(Binder binder, String name, Class<T> type) {
        try {
            return Optional.ofNullable(binder.bind(name, type).orElse(null));
        } catch (BindException unreadable) {
            return Optional.empty();
        }
    }
}
