<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.llm.judge.LlmJudge</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>LlmJudge</name>
    <description>Asks a language model for each answer's points, and whether it meets each criterion.

The prompt has the question, the reading text, the targets, the rubric and a few graded answers. The model is not
called for an answer that a kind or a safe rule settles, or that gives instructions to the grader.</description>
    <configurationParameters>
      <configurationParameter>
        <name>examples</name>
        <description>The maximum number of graded answers in a prompt.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>examples</name>
        <value>
          <integer>4</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.kinds"/>
        <import name="cas_pipeline.typesystem.llm"/>
        <import name="cas_pipeline.typesystem.meaning"/>
        <import name="cas_pipeline.typesystem.rubric"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.Target</type>
          <type>cas_pipeline.type.SelectedTarget</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LlmDistribution</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LlmFeatures</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LlmCriterionEstimate</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LlmFailure</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>llm</key>
      <description>The name or directory of a chat model, or the URL of an OpenAI-compatible server. By default HuggingFaceTB/SmolLM3-3B, which runs on this computer.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
