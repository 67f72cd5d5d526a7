package io.github.poolguard.internal.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Guards every Hikari pool bean. */
public final class PoolPostProcessor
        implements SmartInstantiationAwareBeanPostProcessor, InitializingBean, SmartInitializingSingleton, Ordered {

    private static final String REBINDER =
            "org.springframework.cloud.context.properties.ConfigurationPropertiesRebinder";
    private static final String NEVER_REFRESHED = "spring.cloud.refresh.never-refreshable";

    private final PoolProxies proxies;
    private final Environment environment;
    private final ConfigurableListableBeanFactory beans;
    private final Set<String> injectedEarly = ConcurrentHashMap.newKeySet();
    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    public PoolPostProcessor(PoolProxies proxies, ConfigurableListableBeanFactory beans, Environment environment) {
        this.proxies = proxies;
        this.environment = environment;
        this.beans = beans;
    }

    @Override
    public void afterPropertiesSet() {
        if (beans.getBeanNamesForType(DataSource.class, true, false).length > 0) {
            proxies.prepareInBackground();
        }
    }

    /** Before Boot's lazy-connection proxy at 0, whose handles are no borrows. */
    @Override
    public int getOrder() {
        return -100;
    }

    /** Has ahead-of-time processing generate the proxy's class. */
    @Override
    public Class<?> determineBeanType(Class<?> beanClass, String beanName) {
        return HikariDataSource.class.isAssignableFrom(beanClass) && !ScopedObject.class.isAssignableFrom(beanClass)
                ? PoolProxies.proxyClass(beanClass)
                : beanClass;
    }

    /** Spring refuses to start if a bean that is part of a circle is replaced afterwards. */
    @Override
    public Object getEarlyBeanReference(Object bean, String beanName) {
        if (bean instanceof HikariDataSource) {
            injectedEarly.add(beanName);
        }
        return bean;
    }

    /** Takes in the pools that never came here: those of parent contexts, and those made before this post-processor. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public void afterSingletonsInstantiated() {
        for (BeanFactory each = beans;
                each instanceof ConfigurableBeanFactory factory;
                each = factory.getParentBeanFactory()) {
            for (String name : factory.getSingletonNames()) {
                Object bean = factory == beans && seen.contains(name) ? null : factory.getSingleton(name);
                if (bean instanceof HikariDataSource pool && !(bean instanceof ScopedObject)) {
                    proxies.readGauges(
                            name,
                            pool,
                            factory == beans
                                    ? "it was made before Pool Guard could wrap it"
                                    : "it is in a parent context that Pool Guard is not configured in");
                } else if (bean instanceof DataSource) {
                    proxies.searchBehind(name, bean);
                }
            }
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        // A scoped proxy is no pool; its target comes here by itself.
        if (!(bean instanceof DataSource) || bean instanceof ScopedObject) {
            return bean;
        }
        String name =
                ScopedProxyUtils.isScopedTarget(beanName) ? ScopedProxyUtils.getOriginalBeanName(beanName) : beanName;
        seen.add(beanName);
        if (!(bean instanceof HikariDataSource pool)) {
            proxies.searchBehind(name, bean);
        } else if (injectedEarly.contains(beanName)) {
            proxies.readGauges(name, pool, "it is part of a circular reference");
        } else if (isReboundOnRefresh(pool, beanName)) {
            proxies.readGauges(
                    name, pool, "Spring Cloud would replace it behind a proxy; list its class in " + NEVER_REFRESHED);
        } else {
            return proxies.guard(name, pool, propertyPrefix(beanName));
        }
        return bean;
    }

    /** On a refresh, Spring Cloud closes the target of a proxy and puts in a new instance, without what the bean's method had set. */
    private boolean isReboundOnRefresh(HikariDataSource pool, String beanName) {
        Class<?> type = ClassUtils.getUserClass(pool);
        Set<String> exempt = StringUtils.commaDelimitedListToSet(
                environment.getProperty(NEVER_REFRESHED, HikariDataSource.class.getName()));
        return !exempt.contains(type.getName())
                && !exempt.contains(beanName)
                && !ScopedProxyUtils.isScopedTarget(beanName)
                && ClassUtils.isPresent(REBINDER, beans.getBeanClassLoader())
                && (propertyPrefix(beanName) != null
                        || AnnotatedElementUtils.hasAnnotation(type, ConfigurationProperties.class));
    }

    private @Nullable String propertyPrefix(String beanName) {
        if (beans.containsBeanDefinition(beanName)
                && beans.getMergedBeanDefinition(beanName) instanceof RootBeanDefinition definition
                && definition.getResolvedFactoryMethod() != null) {
            ConfigurationProperties binding = AnnotatedElementUtils.findMergedAnnotation(
                    definition.getResolvedFactoryMethod(), ConfigurationProperties.class);
            return binding == null || binding.prefix().isEmpty() ? null : binding.prefix();
        }
        return null;
    }
}
