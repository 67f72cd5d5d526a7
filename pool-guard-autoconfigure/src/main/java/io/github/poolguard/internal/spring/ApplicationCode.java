package io.github.poolguard.internal.spring;

import io.github.poolguard.internal.stack.CodeReader;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ConfigurableApplicationContext;

/** Tells an application's own code by the packages that Boot scans. */
public final class ApplicationCode {

    private ApplicationCode() {}

    public static CodeReader reader(ConfigurableApplicationContext context) {
        BeanFactory beans = context.getBeanFactory();
        return new CodeReader(
                AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of(),
                context.getClassLoader());
    }
}
