<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.llm.guard.LlmGuard</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>LlmGuard</name>
    <description>Sends an answer to review that addresses the grader, or that the language model could not score.

An answer that a teacher has graded is exempt.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.llm"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.LlmWarning</type>
          <type>cas_pipeline.type.Grade</type>
        </inputs>
        <outputs>
          <feature>cas_pipeline.type.Grade:review</feature>
          <feature>cas_pipeline.type.Grade:reviewReason</feature>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
