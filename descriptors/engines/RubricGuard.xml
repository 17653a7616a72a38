<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.rubric_guard.RubricGuard</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>RubricGuard</name>
    <description>Sends an answer to review that copies a level or a criterion of the rubric, or one of their sentences.

An answer that equals a target, or that a teacher has graded, is exempt.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.meaning"/>
        <import name="cas_pipeline.typesystem.rubric"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.Grade</type>
        </inputs>
        <outputs>
          <feature>cas_pipeline.type.Grade:review</feature>
          <feature>cas_pipeline.type.Grade:reviewReason</feature>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
