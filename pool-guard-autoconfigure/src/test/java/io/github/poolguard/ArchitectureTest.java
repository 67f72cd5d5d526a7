package io.github.poolguard;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

    private static final String ROOT = "io.github.poolguard";
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''         | org.springframework.boot.actuate.endpoint com.fasterxml.jackson.annotation com.zaxxer.hikari
            .tracking  | javax.sql javax.net com.zaxxer..
            .spring    | .tracking javax.sql com.zaxxer.. org.springframework.. org.aopalliance.. jakarta.servlet.. org.apache.commons.logging
            .server    | .
            .sizing    | .
            .budget    | .
            .diagnosis | . .tracking .server .sizing .budget
            .report    | . .tracking .server .sizing .budget .diagnosis com.zaxxer.. org.apache.commons.logging
            .actuate   | . org.springframework.. io.micrometer.. org.apache.commons.logging
            """)
    void dataFlowsOneWay(String part, String mayKnow) {
        Stream<String> allowed = Arrays.stream(mayKnow.split(" "))
                .map(name -> name.equals(".") ? ROOT : name.startsWith(".") ? ROOT + name : name);
        classes()
                .that()
                .resideInAPackage(ROOT + part)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(allowed, Stream.of(ROOT + part, "", "java..", "org.jspecify.."))
                        .toArray(String[]::new))
                .check(CODE);
    }

    @Test
    void logicHasNoThreadsClockOrDatabaseOfItsOwn() {
        noClasses()
                .that()
                .resideInAnyPackage("..sizing", "..budget", "..diagnosis")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.util.concurrent..", "java.sql")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Instant.class, Clock.class)
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CODE);
    }
}
