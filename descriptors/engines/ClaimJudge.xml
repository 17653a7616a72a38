<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.claim_judge.ClaimJudge</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ClaimJudge</name>
    <description>Marks each claim that follows from the ontology or contradicts it, and lists what a complete answer must state.

A condition is never incorrect, and neither is a conclusion from a condition that is not known to hold.</description>
    <configurationParameters>
      <configurationParameter>
        <name>trust_targets</name>
        <description>If true, a target's claims that the ontology does not decide are axioms for its question.</description>
        <type>Boolean</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>trust_targets</name>
        <value>
          <boolean>true</boolean>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.ConceptMention</type>
          <type>cas_pipeline.type.Target</type>
          <type>cas_pipeline.type.Claim</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.DependencyStatement</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Requirement</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>ontology</key>
      <description>OWL as RDF/XML or Turtle, or a table of concepts, terms and facts. Empty unless one is bound.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
