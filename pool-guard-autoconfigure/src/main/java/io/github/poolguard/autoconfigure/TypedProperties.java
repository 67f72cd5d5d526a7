package io.github.poolguard.autoconfigure;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.BindMethod;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * The {@code poolguard.*} properties as they were typed, in any source. An empty value is left out, so that it means unset.
 *
 * @param ignored the names that mean nothing. They stop nothing, as they may belong to a version that is being rolled back
 */
record TypedProperties(PoolGuardProperties values, List<String> ignored) {

    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("poolguard");

    static boolean flag(Environment environment, String name, boolean otherwise) {
        return binder(environment, sources(environment))
                .bind(name, Boolean.class)
                .orElse(otherwise);
    }

    static TypedProperties read(Environment environment) {
        List<ConfigurationPropertySource> sources = sources(environment);
        Set<ConfigurationPropertyName> bound = new HashSet<>();
        PoolGuardProperties values = binder(environment, sources)
                .bindOrCreate(ROOT, Bindable.of(PoolGuardProperties.class), new BindHandler() {
                    @Override
                    public Object onSuccess(
                            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
                        bound.add(name);
                        return result;
                    }
                });
        return new TypedProperties(values, ignored(sources, bound));
    }

    /** Registers the values as a bean that is bound already, since Boot's own binding fails on an empty value. */
    void showInConfigprops(BeanDefinitionRegistry beans) {
        RootBeanDefinition definition = new RootBeanDefinition(PoolGuardProperties.class, this::values);
        definition.setAttribute(BindMethod.class.getName(), BindMethod.VALUE_OBJECT);
        beans.registerBeanDefinition("poolGuardProperties", definition);
    }

    private static Binder binder(Environment environment, List<ConfigurationPropertySource> sources) {
        return new Binder(sources, new PropertySourcesPlaceholdersResolver(environment));
    }

    private static List<ConfigurationPropertySource> sources(Environment environment) {
        PlaceholdersResolver placeholders = new PropertySourcesPlaceholdersResolver(environment);
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            sources.add(source.filter(name -> {
                ConfigurationProperty property = ROOT.isAncestorOf(name) ? source.getConfigurationProperty(name) : null;
                return property != null
                        && !String.valueOf(placeholders.resolvePlaceholders(property.getValue()))
                                .isBlank();
            }));
        }
        return sources;
    }

    /** Goes by origin, because an environment variable is listed under one name and may be bound under another. */
    private static List<String> ignored(
            List<ConfigurationPropertySource> sources, Set<ConfigurationPropertyName> bound) {
        Set<String> understood = new HashSet<>();
        StringBuilder values = new StringBuilder();
        for (ConfigurationPropertySource source : sources) {
            bound.stream()
                    .map(source::getConfigurationProperty)
                    .filter(Objects::nonNull)
                    .forEach(property -> {
                        understood.add(String.valueOf(property.getOrigin()));
                        values.append(property.getValue());
                    });
        }
        Set<String> ignored = new TreeSet<>();
        for (ConfigurationPropertySource source : sources) {
            if (source instanceof IterableConfigurationPropertySource names) {
                for (ConfigurationPropertyName name : names) {
                    ConfigurationProperty property = source.getConfigurationProperty(name);
                    String typed = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource
                            ? name.toString().replace('.', '_').toUpperCase(Locale.ROOT)
                            : name.toString();
                    boolean overriddenElement =
                            name.isNumericIndex(name.getNumberOfElements() - 1) && bound.contains(name.getParent());
                    if (property != null
                            && !understood.contains(String.valueOf(property.getOrigin()))
                            && !overriddenElement
                            && values.indexOf("${" + typed + "}") < 0
                            && values.indexOf("${" + typed + ":") < 0) {
                        ignored.add(typed);
                    }
                }
            }
        }
        return List.copyOf(ignored);
    }
}
